"""Python for the browser: Pyodide from npm, and wheels from pip, at pinned versions."""

import gzip
import json
import re
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import verifier
from verifier.expressions.parser_cache import cache_folder
from verifier.messages import Message
from verifier.reading.archives import files_in, zipped
from verifier.teaching.site.licences import licences
from verifier.teaching.site.pins import HASHES, PLATFORM, PYODIDE, PYTHON, WHEELS, WITHOUT_SPEEDUPS
from verifier.values.errors import InputError

_PIECE = 2**21
"""How many bytes are packed into one file. A download that breaks off starts again at its piece."""


def downloads() -> Path:
    return cache_folder() / f"pyodide-{PYODIDE}"


def runtime() -> dict[str, bytes]:
    """The files of the site by their paths. `runtime/wheels.json` lists the pieces of each thing that Python needs.

    A piece is compressed here, since few servers would do that, and is named by its content, so it can be kept forever.
    """
    with tarfile.open(_fetched(f"pyodide@{PYODIDE}", ["npm", "pack", f"pyodide@{PYODIDE}"])) as package:
        pyodide = {Path(member.name).name: data.read() for member in package if (data := package.extractfile(member))}
    wheels = {pin.partition("==")[0]: _wheel(pin) for pin in HASHES if "==" in pin}
    archives = dict(wheels.values()) | {
        "python_stdlib.zip": pyodide["python_stdlib.zip"],
        "verifier.zip": _own_package(),
    }
    lock = json.loads(pyodide["pyodide-lock.json"]) | {"packages": {}}  # so that it asks no other host for any
    things = {name: pyodide[name] for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")}
    things |= {"pyodide-lock.json": json.dumps(lock).encode(), **_precompiled(archives, pyodide)}
    pieces = {
        name: dict(map(_packed, (data[at : at + _PIECE] for at in range(0, len(data), _PIECE))))
        for name, data in things.items()
    }
    manifest = {
        "wheels": {module: [wheels[name][0] for name in names.split()] for module, names in WHEELS.items()},
        "pieces": {name: [(piece, len(data)) for piece, data in own.items()] for name, own in pieces.items()},
    }
    files = {f"runtime/{piece}": data for own in pieces.values() for piece, data in own.items()}
    return files | {
        "runtime/wheels.json": json.dumps(manifest).encode(),
        "licences.txt": licences(dict(wheels.values())).encode(),
    }


def _packed(data: bytes) -> tuple[str, bytes]:
    if not (kept := downloads() / f"{sha256(data).hexdigest()[:16]}.piece").exists():
        with _workshop() as folder:
            (folder / kept.name).write_bytes(gzip.compress(data, 9, mtime=0))
            (folder / kept.name).replace(kept)
    return f"{kept.stem}.bin", kept.read_bytes()


@contextmanager
def _workshop() -> Iterator[Path]:
    """A folder beside the cache, so that only finished files reach that."""
    try:
        downloads().mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=downloads()) as folder:
            yield Path(folder)
    except OSError as error:
        reason = Message("cannot be written: {0}", error.strerror)
        raise InputError(Message("{0}: {1}", downloads(), reason)) from None


def _run(command: Sequence[str], folder: Path, what: str) -> None:
    if not (program := shutil.which(command[0])):
        raise InputError(Message("the site needs {0}, which is missing; install Node.js 20 or later", command[0]))
    run = subprocess.run([program, *command[1:]], cwd=folder, capture_output=True, text=True, errors="replace")
    if run.returncode:
        reason = " ".join(run.stderr.strip().splitlines()[-3:])[:500]
        raise InputError(Message("the site needs {0}, but `{1}` failed: {2}", what, " ".join(command[:3]), reason))


def _fetched(what: str, command: Sequence[str]) -> Path:
    """The one file that a command downloads into the folder where it runs."""
    if not any((kept := downloads() / what).glob("*")):
        with _workshop() as folder:
            _run(command, folder, what)
            kept.mkdir(exist_ok=True)
            for file in folder.iterdir():
                file.replace(kept / file.name)
    if sha256((file := next(kept.iterdir())).read_bytes()).hexdigest() != HASHES[what]:
        file.unlink()
        raise InputError(Message("the download of {0} does not have its known hash, and was deleted; try again", what))
    return file


def _precompiled(archives: Mapping[str, bytes], pyodide: Mapping[str, bytes]) -> dict[str, bytes]:
    """As bytecode, with which the browser starts in about half the time."""
    script = Path(__file__).with_name("precompile.mjs")
    kept = {
        name: downloads() / f"{sha256(script.read_bytes() + data).hexdigest()[:16]}.zip"
        for name, data in archives.items()
    }
    if lacking := [name for name in archives if not kept[name].exists()]:
        with _workshop() as folder:
            (work := folder / "archives").mkdir()
            for name, data in pyodide.items():
                (folder / name).write_bytes(data)
            for name in lacking:
                (work / name).write_bytes(archives[name])
            _run(["node", str(script), str(folder), str(work)], folder, "bytecode")
            for name in lacking:
                (work / name).replace(kept[name])
    return {name: path.read_bytes() for name, path in kept.items()}


def _wheel(pin: str) -> tuple[str, bytes]:
    is_plain = pin.startswith(WITHOUT_SPEEDUPS)
    target = ["--python-version", PYTHON, "--platform", "manylinux2014_x86_64" if is_plain else PLATFORM]
    path = _fetched(pin, [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", *target, pin])
    if pin.startswith("python_flint"):
        files = files_in(path.read_bytes())
        return path.name, zipped((files | {"flint/__init__.py": _on_demand(files["flint/__init__.py"])}).items())
    if not is_plain:
        return path.name, path.read_bytes()
    kept = [(name, data) for name, data in files_in(path.read_bytes()).items() if not name.endswith(".so")]
    return f"{pin.replace('==', '-')}-py3-none-any.whl", zipped(kept)


def _on_demand(package: bytes) -> bytes:
    """python-flint imports forty extensions at once, and each takes a browser 40 ms to link. We use under half."""
    lines = re.compile(r"^from (\.(?:types|functions)\.\w+) import (.+)$", re.MULTILINE)
    homes = {name: line[1] for line in lines.finditer(package.decode()) for name in line[2].split(", ")}
    getter = f"""
def __getattr__(name, homes={homes!r}):
    from importlib import import_module
    if name not in homes:
        raise AttributeError(name)
    return getattr(import_module(homes[name], __name__), name)
"""
    return (lines.sub("", package.decode()) + getter).encode()


def _own_package() -> bytes:
    root = Path(verifier.__file__).parent
    paths = (path for path in sorted(root.rglob("*")) if path.suffix in (".py", ".lark", ".po", ".html"))
    return zipped((path.relative_to(root.parent).as_posix(), path.read_bytes()) for path in paths)
