"""The resolver on Ray Data, for more documents than one machine gets through. Needs the extra `ray`."""

import io
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from cistell.batches.work import Recipe, explained
from cistell.document import GATHERED, Document
from cistell.errors import CistellError, unknown
from cistell.formats import batch, to_dict
from cistell.formats.records import DECODER, to_line
from cistell.formats.result import with_fields
from cistell.formats.source import Source, check_encoding
from cistell.formats.writing import encode
from cistell.model import DEFAULT_MODEL, Model
from cistell.resolver import Resolver

try:
    import pyarrow as pa
    import ray.data
    from ray.data.datasource import BlockBasedFileDatasink
except ImportError:
    raise CistellError('Ray Data is not installed. Get it with: pip install "cistell-coref[ray]"') from None

ERROR, EXTRA = "cistell_error", "cistell_extra"
ROWS_READ = 1024

_MENTION = pa.struct(
    {
        "start": pa.int64(),
        "end": pa.int64(),
        "text": pa.string(),
        "head": pa.string(),
        "kind": pa.string(),
        "confidence": pa.float64(),
        "head_start": pa.int64(),
        "head_end": pa.int64(),
        "parts": pa.list_(pa.list_(pa.int64())),
    }
)
# Stated, not inferred: a block with no entities, or no genders, must have the same schema as the rest.
ENTITIES = pa.list_(
    pa.struct(
        {
            "id": pa.int64(),
            **dict.fromkeys(("name", "type", "gender", "number"), pa.string()),
            "hypernyms": pa.list_(pa.string()),
            "mentions": pa.list_(_MENTION),
            **dict.fromkeys(GATHERED, pa.list_(pa.string())),
            "members": pa.list_(pa.int64()),
        }
    )
)
_ONLY_IF_SET = ("head_start", "head_end", "parts", "members")
_READ = pa.schema(dict.fromkeys(("id", "text", EXTRA, ERROR), pa.large_string()))


def read_jsonl(paths: str | list[str], *, encoding: str | None = None, **options: Any) -> "ray.data.Dataset":
    """Lines of `{"id", "text"}` as rows. A bad line is a row with an error; `ray.data.read_json` would stop.

    Other fields, whose types may vary from line to line, travel as JSON in the column `cistell_extra`.
    The options are those of `ray.data.read_binary_files`.
    """
    if encoding is not None:
        check_encoding(encoding)
    files = ray.data.read_binary_files(paths, include_paths=True, **options)
    return files.map_batches(_read, fn_args=[encoding], batch_size=None, batch_format="pyarrow")


def resolve_dataset(
    dataset: "ray.data.Dataset",
    model: Resolver | str | Path = DEFAULT_MODEL,
    *,
    column: str = "text",
    workers: int | None = None,
    rows_per_block: int = 128,
    **settings: Any,
) -> "ray.data.Dataset":
    """Add the columns `entities` and `cistell_error`, one of which is null in each row.

    The model is loaded here, as by `cistell.load(model, **settings)`, and sent once to each worker.
    Without a number of `workers`, Ray adds them while it has free cores.
    """
    resolver = Recipe(model, settings).load()
    if resolver.config.mentions != "predicted":
        raise CistellError('Rows hold plain text, with no gold mentions. Use mentions="predicted".')
    # One large file is read as one block, which would keep one worker busy and the others idle.
    return dataset.repartition(target_num_rows_per_block=rows_per_block).map_batches(
        _Resolving,
        fn_constructor_args=[replace(resolver.model, config=resolver.config), column],
        compute=ray.data.ActorPoolStrategy(size=workers),
        num_cpus=1,
        batch_size=None,
        batch_format="pyarrow",
    )


def write_jsonl(dataset: "ray.data.Dataset", folder: str, **options: Any) -> None:
    """Write rows as the lines of `--to json`. `Dataset.write_json` would turn some whole numbers into floats.

    The folder must be new, unless `mode` says otherwise. The options are those of Ray's file sinks.
    """
    dataset.write_datasink(
        _Lines(folder, **{"file_format": "jsonl", "mode": ray.data.SaveMode.ERROR, **options})
    )


def _read(files: Any, encoding: str | None = None) -> Iterator[Any]:
    rows: list[dict[str, str | None]] = []

    def failed(error: object) -> None:
        rows.append({ERROR: encode(str(error)).decode()})

    for path, content in zip(files["path"].to_pylist(), files["bytes"], strict=True):
        stem = PurePath(path.removesuffix(".gz")).stem
        try:
            for document in batch.read(Source(path, stem, io.BytesIO(content.as_py()), encoding, failed)):
                extra = encode(to_line(dict(document.extra))).decode().rstrip() if document.extra else None
                if all(encode(each).decode() == each for each in (document.id, document.text)):
                    rows.append({"id": document.id, "text": document.text, EXTRA: extra})
                else:
                    failed(f"{path}, document {document.id!r}: it holds half of a surrogate pair. Mend it.")
                if len(rows) >= ROWS_READ:
                    yield pa.Table.from_pylist(rows, _READ)
                    rows.clear()
        except (CistellError, UnicodeError) as error:
            failed(error if isinstance(error, CistellError) else f"{path}: {error}")
    yield pa.Table.from_pylist(rows, _READ)


class _Resolving:
    """One worker, with its model."""

    def __init__(self, model: Model, column: str) -> None:
        self._resolver, self._column = Resolver(model), column

    def __call__(self, table: Any) -> Any:
        names = table.column_names
        if self._column not in names:
            raise unknown("column", self._column, names)
        errors = table[ERROR].to_pylist() if ERROR in names else [None] * len(table)
        rows = [
            (None, error) if error and not text.is_valid else self._resolved(text)
            for text, error in zip(table[self._column], errors, strict=True)
        ]
        kept = [name for name in names if name != ERROR]
        renamed = list(with_fields({"entities": None}, dict.fromkeys(kept)))[1:]
        table = table.select(kept).rename_columns(renamed)
        table = table.append_column("entities", pa.array([entities for entities, _ in rows], ENTITIES))
        return table.append_column(ERROR, pa.array([error for _, error in rows], pa.string()))

    def _resolved(self, cell: Any) -> tuple[list[Any] | None, str | None]:
        try:
            if not isinstance(text := cell.as_py(), str):
                raise CistellError(f'"{self._column}" must be a string, not {repr(text)[:40]}.')
            return to_dict(self._resolver(Document(text)))["entities"], None
        except Exception as error:  # it goes into the row, and the other rows are not lost
            return None, explained(error)


class _Lines(BlockBasedFileDatasink):
    def write_block_to_file(self, block: Any, file: Any) -> None:
        for row in block.to_arrow().to_pylist():
            extra = DECODER.decode(row.pop(EXTRA, None) or "{}")
            if row.get(ERROR) is None:
                row.pop(ERROR, None)
            record = json.loads(json.dumps(row, default=str))  # dates and decimals become strings
            for entity in record.get("entities") or ():
                for part in (entity, *entity["mentions"]):
                    for key in [key for key in _ONLY_IF_SET if part.get(key, ()) is None]:
                        del part[key]
            if "id" in extra:
                record["id"] = extra.pop("id")
            file.write(encode(to_line(with_fields(record, extra))))
