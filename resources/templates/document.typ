// The content arrives as JSON, so the analyst's text is only ever a string and never source.
#let content = json(bytes(sys.inputs.document))
#let (ink, muted, rule, accent) = (rgb("1b2130"), rgb("636b7c"), rgb("dcdfe6"), rgb("3558d4"))
#let tones = (good: rgb("0b7a55"), warning: rgb("9a6200"), bad: rgb("c0352b"))
#let small(body) = text(8pt, muted, body)

#set document(title: content.kind + ": " + content.title)
#set page(paper: "a4", margin: (x: 19mm, top: 18mm, bottom: 20mm), footer: context small[
  #content.kind · #content.status #h(1fr) #counter(page).display("1 of 1", both: true)
])
#set text(9.5pt, ink, font: ("Inter", "Droid Sans Fallback", "Noto Sans Hangul"), ligatures: false, features: (calt: 0))
#set par(leading: 0.6em, spacing: 0.95em)
#show heading: set text(weight: 600)
#show heading.where(level: 1): it => block(
  above: 22pt, below: 10pt, width: 100%, sticky: true, stroke: (bottom: 0.5pt + rule), inset: (bottom: 6pt),
  text(13.5pt, it.body),
)
#show heading.where(level: 2): it => block(above: 15pt, below: 8pt, sticky: true, text(10pt, it.body))
// A long name with no spaces may break anywhere.
#show regex("[^\\s\\p{Han}]{24,}"): it => it.text.clusters().map(box).join()

#let tabulation(block) = {
  set text(if block.header.len() > 7 { 7.5pt } else { 8.5pt })
  set par(leading: 0.45em)
  let cell(value, numeric) = {
    let lines = value.split("\n")
    if numeric and lines.len() > 1 [#lines.first() \ #box(text(0.8em, muted, lines.last()))] else { value }
  }
  let longest(place) = calc.max(8, ..(block.header, ..block.rows).map(row => calc.min(row.at(place).len(), 48)))
  let laid-out = table(
    columns: block.numeric.enumerate().map(((place, numeric)) => if numeric { auto } else { longest(place) * 1fr }),
    align: (x, y) => (if block.numeric.at(x) { right } else { left }) + (if y == 0 { bottom } else { top }),
    stroke: (bottom: 0.5pt + rule, rest: none),
    inset: (x: if block.header.len() > 7 { 3pt } else { 6pt }, y: 4.5pt),
    table.header(..block.header.zip(block.numeric).map(((title, numeric)) => {
      text(0.92em, muted, weight: 600, if numeric and block.header.len() > 5 { title.replace(" ", "\n") } else { title })
    })),
    ..block.rows.map(row => row.zip(block.numeric).map(pair => table.cell(breakable: false, cell(..pair)))).flatten(),
  )
  std.block(breakable: block.rows.len() > 8, laid-out)
}

#let paragraph(block) = if block.style == "lead" {
  std.block(width: 100%, fill: rgb("eef1fb"), stroke: (left: 2pt + accent), inset: 10pt, text(11.5pt, block.text))
} else if block.style == "command" {
  std.block(width: 100%, fill: rgb("f4f5f8"), radius: 4pt, inset: 8pt, breakable: false, {
    set text(8pt, font: ("DejaVu Sans Mono", "Droid Sans Fallback", "Noto Sans Hangul"))
    show regex("-\\S{1,22}\\s"): box // an option is not broken at its hyphens
    block.text
  })
} else if block.style == "note" { par(small(block.text)) } else { par(block.text) }

#let draw(block) = if block.kind == "subheading" {
  heading(level: 2, block.text)
} else if block.kind == "paragraph" {
  paragraph(block)
} else if block.kind == "facts" {
  std.block(sticky: block.items.len() == 1, grid(columns: (36mm, 1fr), gutter: 8pt, ..block.items.map(((name, value)) => (
    text(muted, name), if value == none { text(muted, sys.inputs.absent) } else { value },
  )).flatten()))
} else if block.kind == "headlines" {
  let count = if calc.rem(block.items.len(), 3) == 0 { 3 } else { 4 }
  std.block(breakable: false, grid(columns: (1fr,) * count, gutter: 6pt, ..block.items.map(((label, value, interval)) => std.block(
    width: 100%, height: 53pt, stroke: 0.5pt + rule, radius: 5pt, inset: 8pt, breakable: false,
    stack(spacing: 6.5pt, small(label), text(15pt, weight: 600, value), small(interval)),
  ))))
} else if block.kind == "bullets" {
  let mark(place) = if block.ticks == () [•] else if block.ticks.at(place) { text(tones.good)[✓] } else { text(tones.warning, weight: 600)[×] }
  grid(columns: (12pt, 1fr), row-gutter: 7.5pt, ..block.items.enumerate().map(((place, item)) => (
    mark(place), grid.cell(breakable: false, item),
  )).flatten())
} else if block.kind == "tabulation" {
  tabulation(block)
} else {
  std.block(breakable: false, grid(columns: (1fr,) * block.items.len(), gutter: 8pt, ..block.items.map(
    plot => image(bytes(plot.svg), format: "svg", width: 100%, alt: plot.title),
  )))
}

#let masthead = [
  #text(accent, weight: 600, content.kind) #h(1fr) #box(
    stroke: 0.6pt + tones.at(content.tone), radius: 8pt, inset: (x: 7pt), outset: (y: 4pt),
    text(8.5pt, tones.at(content.tone), weight: 600, content.status),
  )
  #block(above: 14pt, below: 11pt, text(if content.title.len() > 70 { 15pt } else { 20pt }, weight: 600, content.title))
  #small(content.subtitle)
]

// The summary keeps to one page, however many warnings it has: it is set smaller until it fits.
#let one-page(body) = layout(page => {
  let laid-out(factor) = block(width: page.width / factor, body)
  let fits(factor) = measure(laid-out(factor)).height * factor <= page.height
  let factor = range(100, 55, step: -4).map(percent => percent / 100).find(fits)
  if factor == none or factor == 1 { body } else { scale(factor * 100%, origin: top + left, reflow: true, laid-out(factor)) }
})

#for (place, section) in content.sections.enumerate() {
  if place == 1 { pagebreak() }
  // A sentence between a heading and its figures goes to the next page with them.
  let kinds = ("subheading", ..section.blocks.map(block => block.kind), none)
  let introduces(at) = kinds.at(at) == "subheading" and kinds.at(at + 1) == "paragraph" and kinds.at(at + 2) != none
  let body = heading(section.title) + section.blocks.enumerate().map(((at, each)) => {
    if introduces(at) { block(sticky: true, draw(each)) } else { draw(each) }
  }).join()
  // A short section stays in one piece, so that none of it is stranded on the next page.
  let is-text = section.blocks.all(block => block.kind not in ("plots", "tabulation"))
  context if place == 0 { one-page(masthead + body) } else if is-text and measure(body, width: 172mm).height < 120mm {
    block(breakable: false, above: 22pt, sticky: place == content.sections.len() - 2, body)
  } else { body }
}
