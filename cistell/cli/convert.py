"""Write documents in another format.

cistell convert train.conll -o train.conllu
cistell convert corpus/ --to jsonlines -o corpus.jsonlines.gz
"""

from argparse import ArgumentParser, Namespace

from cistell.cli import options


def arguments(parser: ArgumentParser) -> None:
    options.add_inputs(parser)
    options.add(parser, options.FILES)


def run(arguments: Namespace) -> None:
    from cistell.formats import iter_read, write
    from cistell.progress import progress

    options.colour(arguments)
    names = options.inputs(arguments)
    documents = iter_read(names, arguments.source, encoding=arguments.encoding)
    output = options.output(arguments, names)
    write(
        documents if output == options.STANDARD else progress(documents, "Converting"), output, arguments.to
    )
