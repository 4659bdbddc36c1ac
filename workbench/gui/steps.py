"""The steps of the work, in order. Each has its page in gui/pages, under the same name."""

# The question that each one answers.
STEPS = {
    "start": "Open a table, a project or a sample.",
    "data": "Was my file read right?",
    "prepare": "Which rows count, and which columns should there be?",
    "explore": "What separates the classes?",
    "models": "Which is best, and is the lead real?",
    "boundaries": "How does each model divide the cases?",
    "decide": "Where do I cut, and what will it cost?",
    "explain": "Why this prediction?",
    "subgroups": "For whom is it worse?",
    "card": "What do I hand over?",
    "apply": "Does it hold on new data?",
}
WITHOUT_DATA = ("card", "apply")  # what a project still offers when it was saved without its data
# There are more steps than digits, so Prepare shares Data's.
STEP_KEYS = {step: f"Ctrl+{number}" for number, step in enumerate(each for each in STEPS if each != "prepare")}
STEP_KEYS["prepare"] = "Ctrl+Shift+1"
