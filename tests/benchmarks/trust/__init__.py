"""Simulations of how far the figures can be trusted"""

from importlib import import_module
from pkgutil import iter_modules


def main(arguments):
    for each in iter_modules(__path__):
        module = import_module(f"{__name__}.{each.name}")
        print(f"\n### {module.__doc__}\n", flush=True)
        module.main(arguments)
