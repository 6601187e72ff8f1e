"""Build the WordNet tables and the list of first names in `features/`, from NLTK's corpora."""

import argparse
from pathlib import Path

from cistell.errors import CistellError
from cistell.languages.build import build
from cistell.resources import shipped

parser = argparse.ArgumentParser(prog="python -m cistell.languages.build", description=__doc__)
parser.add_argument("nltk_data", type=Path, help="the folder that holds corpora/wordnet, names and omw-1.4")
try:
    build(parser.parse_args().nltk_data, shipped("features"))
except CistellError as error:
    parser.error(str(error))
