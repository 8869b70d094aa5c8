"""Which Delta and Hudi releases, and which Scala, go with which Spark."""

import re
import zipfile
import zlib
from pathlib import Path

from msgspec import Struct

from lochan.core.errors import AnalysisError

Version = tuple[int, ...]

# For each line of Spark: the first and last line of the format that runs on it, and the release
# that Lochan picks.
_DELTA = {
    "2.4": ("0.1", "0.6", "0.6.1"),
    "3.0": ("0.7", "0.8", "0.8.0"),
    "3.1": ("1.0", "1.0", "1.0.1"),
    "3.2": ("1.1", "2.0", "2.0.2"),
    "3.3": ("2.1", "2.3", "2.3.0"),
    "3.4": ("2.4", "2.4", "2.4.0"),
    "3.5": ("3.0", "3.99", "3.3.3"),  # 3.3.2 cannot replace a table from Spark 3.5.6 on
    "4.0": ("4.0", "4.99", "4.0.1"),
    "4.1": ("4.1", "4.99", "4.4.1"),
    "4.2": ("4.4", "4.99", "4.4.1"),
}
# Hudi's bundles have the line of Spark in their names. On Spark 4 a job names its own.
_HUDI = {
    "2.4": "0.15.0",
    "3.0": "0.15.0",
    "3.1": "0.15.0",
    "3.2": "0.15.0",
    "3.3": "0.15.0",
    "3.4": "0.15.0",
    "3.5": "1.2.0",
}
_FIRST_HUDI_FOR_SPARK_4 = "1.1.0"

_DELTA_ARTIFACT = re.compile(r"delta-(core|spark)(?:_(\d\.\d))?_2\.\d\d")
_HUDI_ARTIFACT = re.compile(r"hudi-spark(\d(?:\.\d)?)?(?:\.\d)?-bundle_2\.\d\d")
_SCALA_SUFFIX = re.compile(r"_(2\.1\d)$")
# Ivy and Maven name a file after its coordinate, and Ivy begins with the group.
_FILE_NAME = re.compile(r"(?:([a-z]+(?:\.[\w-]+?)+)_(?=[a-z]))?(.+?)-(\d+\.\d[\w.+-]*)\.jar")
# The library that a jar's classes need can be told from the names in them.
_ONLY_IN_SCALA = {
    "2.12": (b"scala/Serializable", b"generic/CanBuildFrom", b"mutable/WrappedArray"),
    "2.13": (b"collection/IterableOnce", b"immutable/ArraySeq", b"ModuleSerializationProxy"),
}
_CLASSES_READ = 300
_CLASS_BYTES = 2**20


def numbers(version: str) -> Version:
    return tuple(map(int, re.findall(r"\d+", version)[:3]))


class Target(Struct, frozen=True):
    """A build of Spark."""

    spark: str
    scala: str

    @property
    def line(self) -> str:
        return ".".join(self.spark.split(".")[:2])

    def __str__(self) -> str:
        return f"Spark {self.spark} with Scala {self.scala}"

    def delta(self, version: str | None = None) -> str | None:
        """Its Maven coordinate, or None if no release is known to run on this Spark."""
        if self.line not in _DELTA:
            return None
        version = version or _DELTA[self.line][2]
        name = "core" if numbers(version) < (3,) else "spark"
        line = f"_{self.line}" if numbers(version) >= (4, 1) else ""
        return f"io.delta:delta-{name}{line}_{self.scala}:{version}"

    def hudi(self, version: str | None = None) -> str | None:
        version = version or _HUDI.get(self.line)
        return version and f"org.apache.hudi:hudi-spark{self.line}-bundle_{self.scala}:{version}"


class Library(Struct, frozen=True):
    """What a Maven coordinate or a jar says of itself. A part that it does not say is empty."""

    given: str
    group: str = ""
    artifact: str = ""
    version: str = ""
    scala: str = ""

    @property
    def format(self) -> str | None:
        """The table format that it provides."""
        if _DELTA_ARTIFACT.fullmatch(self.artifact):
            return "delta"
        return "hudi" if _HUDI_ARTIFACT.fullmatch(self.artifact) else None

    def fits(self, target: Target) -> bool:
        return self.scala in ("", target.scala) and self._runs_on(target)

    def _runs_on(self, target: Target) -> bool:
        release = numbers(self.version)[:2]
        if delta := _DELTA_ARTIFACT.fullmatch(self.artifact):
            if delta[2] or target.line not in _DELTA:
                return delta[2] in (None, target.line)
            first, last, _ = _DELTA[target.line]
            return not release or numbers(first) <= release <= numbers(last)
        if hudi := _HUDI_ARTIFACT.fullmatch(self.artifact):
            # A bundle with less of a version in its name was for Spark 3.4 at the latest.
            is_old = "." not in (hudi[1] or "") and numbers(target.line) < (3, 5)
            return hudi[1] == target.line or (is_old and target.line[0] == (hudi[1] or "2"))
        return self.group != "org.apache.spark" or release == numbers(target.line)

    def check(self, target: Target) -> None:
        if self.fits(target):
            return
        fitting = self._fitting(target)
        advice = f"Use {fitting}." if fitting else f"Build it with Scala {target.scala}."
        if self.format and not fitting:
            advice = f"No release of {self.format.title()} is known to run on it."
        raise AnalysisError("INCOMPATIBLE_LIBRARY", f"{self.given} does not fit {target}. {advice}")

    def _fitting(self, target: Target) -> str | None:
        kept = self.version if self._runs_on(target) else None
        if self.format == "delta":
            return target.delta(kept)
        if self.format == "hudi":
            newest = max(self.version, _FIRST_HUDI_FOR_SPARK_4, key=numbers)
            return target.hudi(kept) or target.hudi(newest)
        if not _SCALA_SUFFIX.search(self.artifact):
            return None
        artifact = _SCALA_SUFFIX.sub(f"_{target.scala}", self.artifact)
        if not self.group:
            return f"{artifact}-{self.version}.jar"
        return f"{self.group}:{artifact}:{kept or target.spark}"


def package(coordinate: str) -> Library:
    parts = coordinate.split(":")
    if len(parts) != 3 or not all(parts) or re.search(r"\s", coordinate):
        message = f"The package '{coordinate}' should be written as group:artifact:version."
        raise AnalysisError("INVALID_PACKAGE", message)
    return _library(coordinate, *parts)


def named_jar(name: str) -> Library:
    """For a jar that is not at hand."""
    named = _FILE_NAME.fullmatch(name)
    if named is None:
        return Library(name)
    is_sparks = re.match(r"spark-(avro|protobuf|sql-kafka|streaming-kafka|hadoop-cloud)", named[2])
    return _library(name, named[1] or ("org.apache.spark" if is_sparks else ""), named[2], named[3])


def jar(path: Path) -> Library:
    """Its name may have been changed, so what is inside counts first."""
    try:
        with zipfile.ZipFile(path) as file:
            return _inspect(file, named_jar(path.name))
    except (zipfile.BadZipFile, zlib.error, OSError) as error:
        raise AnalysisError("INVALID_JAR", f"{path} is not a jar: {error}.") from None


def _inspect(file: zipfile.ZipFile, named: Library) -> Library:
    names = file.namelist()
    manifest = manifest_of(file)
    title, version = (manifest.get(f"Implementation-{key}", "") for key in ("Title", "Version"))
    if _HUDI_ARTIFACT.fullmatch(title):
        return _library(named.given, "org.apache.hudi", title, version)
    if named.scala:
        return named
    classes = [name for name in names if name.endswith(".class")]
    # A jar with a Scala of its own inside may have been built for any.
    scala = (
        ""
        if any(name.endswith("scala/Predef.class") for name in classes)
        else _scala_of(file, classes)
    )
    if title in ("delta-core", "delta-spark") and scala:
        return _library(named.given, "io.delta", f"{title}_{scala}", version)
    return Library(named.given, named.group, named.artifact, named.version, scala)


def manifest_of(file: zipfile.ZipFile) -> dict[str, str]:
    name = "META-INF/MANIFEST.MF"
    text = file.read(name).decode(errors="replace") if name in file.namelist() else ""
    return dict(re.findall(r"^([\w-]+): (.*?)\r?$", re.sub(r"\r?\n ", "", text), re.MULTILINE))


def _scala_of(file: zipfile.ZipFile, classes: list[str]) -> str:
    """Only if all the signs agree: a jar may hold classes for several."""
    step = len(classes) // _CLASSES_READ + 1
    sample = [name for name in classes[::step] if file.getinfo(name).file_size < _CLASS_BYTES]
    code = b"".join(map(file.read, sample))
    seen = [scala for scala, signs in _ONLY_IN_SCALA.items() if any(sign in code for sign in signs)]
    return seen[0] if len(seen) == 1 else ""


def _library(given: str, group: str, artifact: str, version: str) -> Library:
    suffix = _SCALA_SUFFIX.search(artifact)
    return Library(given, group, artifact, version, suffix[1] if suffix else "")
