"""Show the models, configs, strategies, schemes, formats and feature sets.

cistell list
cistell list formats
"""

from argparse import ArgumentParser, Namespace

from cistell.cli.console import show


def arguments(parser: ArgumentParser) -> None:
    text = "models, configs, strategies, schemes, formats or feature-sets (default: all)"
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=text)


def run(arguments: Namespace) -> None:
    from cistell.inventory import available

    sections = []
    for kind, parts in available(*arguments.kinds).items():
        width = max(map(len, parts), default=0)
        lines = [f"  {name:{width}}  {description}".rstrip() for name, description in parts.items()]
        sections.append("\n".join([f"{kind}:", *(lines or ["  none"])]))
    show("\n\n".join(sections))
