"""Reads a Python job, and the modules beside it, and makes their PySpark calls in a rehearsal."""

import ast
import importlib.util
import inspect
import sys
import textwrap
import tokenize
from collections import ChainMap
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from lochan.core.errors import USE_SPARK, LochanError, ParseError, Unsupported
from lochan.jobs.check import python_values as values
from lochan.jobs.check.findings import UNKNOWN, Finding, Refusal, SourceFile
from lochan.jobs.check.plans import NO_SUCH_FUNCTION, PlanChecker
from lochan.jobs.check.python_values import ANYTHING, FOREIGN
from lochan.jobs.embedded_runner import needs_spark
from lochan.plan.commands import Command
from lochan.plan.relations import Relation
from lochan.session.session import Session
from lochan.spark_connect.rehearsal import Rehearsal

Names = ChainMap[str, Any]
# The methods of `delta-spark` whose texts are SQL expressions.
_MERGE_METHODS = ("whenMatched", "whenNotMatched")


class PythonJob:
    def __init__(
        self, path: Path, libraries: Sequence[Path], session: Session, checker: PlanChecker
    ) -> None:
        self._path = path
        self._folders = [path.parent, *(one.parent for one in libraries if one.suffix == ".py")]
        self._modules: dict[Path, SimpleNamespace] = {}
        self._heard: list[Refusal] = []
        self._undefined: list[tuple[str, Finding]] = []
        self.checker = checker
        self.stage = Rehearsal(session, self._hear)
        self.found: list[Finding] = []
        self.registered: set[str] = set()

    def findings(self) -> list[Finding]:
        self._read(self._path)
        for name, finding in self._undefined:
            if UNKNOWN in self.registered:
                message = f"`{name}` may be one of the functions that the job registers."
                finding = Finding(finding.file, finding.line, "cannot tell", message)
            if name not in self.registered:
                self.found.append(finding)
        return self.found

    def own_module(self, name: str, folders: Sequence[Path] = ()) -> SimpleNamespace | None:
        for folder in folders or self._folders:
            stem = folder.joinpath(*name.split("."))
            for path in (stem / "__init__.py", Path(f"{stem}.py")):
                if path.is_file():
                    return self._read(path)
            if stem.is_dir():
                return SimpleNamespace()
        return None

    def report(self, file: SourceFile, refusals: Iterable[Refusal], first: int, last: int) -> None:
        for refusal in refusals:
            finding = file.finding(refusal, first, last)
            if refusal.error.error_class in NO_SUCH_FUNCTION:
                self._undefined.append((refusal.subject, finding))
            else:
                self.found.append(finding)

    def take_heard(self) -> list[Refusal]:
        heard, self._heard = self._heard, []
        return heard

    def _hear(self, sent: Relation | Command | LochanError) -> None:
        self._heard += [Refusal(sent)] if isinstance(sent, LochanError) else self.checker.plan(sent)

    def _read(self, path: Path) -> SimpleNamespace:
        if (key := path.resolve()) not in self._modules:
            self._modules[key] = module = SimpleNamespace(
                spark=self.stage.spark, sc=self.stage.context
            )
            try:
                with tokenize.open(path) as source:
                    file = SourceFile(str(path), source.read())
                _Module(self, file).read(ast.parse(file.text).body, ChainMap(vars(module)))
            except (SyntaxError, ValueError) as error:
                line, why = getattr(error, "lineno", None) or 0, getattr(error, "msg", error)
                self.found.append(Finding(str(path), line, "refused", f"Not Python 3: {why}."))
            except (OSError, RecursionError, MemoryError) as error:
                self.found.append(Finding(str(path), 0, "cannot tell", f"Cannot read it: {error}"))
        return self._modules[key]


class _Module:
    """Visits each statement once, in order, and the bodies of functions after those."""

    def __init__(self, job: PythonJob, file: SourceFile) -> None:
        self._job = job
        self._stage = job.stage
        self._file = file
        self._later: list[tuple[list[ast.stmt], Names]] = []

    def read(self, body: list[ast.stmt], names: Names) -> None:
        self._later.append((body, names))
        for body, names in self._later:
            for statement in body:
                self._visit(statement, names)

    def _visit(self, node: ast.AST, names: Names) -> None:
        match node:
            case ast.expr():
                self._value(node, names)
            case ast.Import() | ast.ImportFrom():
                self._import(node, names)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                names[node.name] = ANYTHING
                self._later.append((node.body, self._inside(node.args, names)))
                for decorator in node.decorator_list:
                    self._value(decorator, names)
            case ast.Assign(targets=targets, value=source):
                value = self._value(source, names)
                for target in targets:
                    self._assign(target, value, names)
            case ast.AnnAssign(target=target, value=ast.expr() as source):
                self._assign(target, self._value(source, names), names)
            case ast.AugAssign(target=ast.Name(id=name), op=operator, value=source):
                names[name] = values.combined(operator, names.get(name), self._value(source, names))
            case ast.withitem(context_expr=source, optional_vars=ast.expr() as target):
                self._assign(target, self._value(source, names), names)
            case ast.With() | ast.Expr() | ast.Return() | ast.keyword():
                for child in ast.iter_child_nodes(node):
                    self._visit(child, names)
            case _:
                self._branches(node, names)

    def _branches(self, node: ast.AST, names: Names) -> None:
        """A constant that a branch or a loop changes is not known after it."""
        before = dict(names.maps[0])
        for _, field in ast.iter_fields(node):
            for child in field if isinstance(field, list) else [field]:
                if isinstance(child, ast.AST):
                    self._visit(child, names)
        for name, value in names.maps[0].items():
            if values.is_constant(value) and before.get(name, ANYTHING) is not value:
                names[name] = ANYTHING

    def _inside(self, parameters: ast.arguments, names: Names) -> Names:
        own = (one.arg for one in ast.walk(parameters) if isinstance(one, ast.arg))
        return names.new_child({name: self._by_name(name) for name in own})

    def _by_name(self, name: str) -> Any:
        return {"spark": self._stage.spark, "sc": self._stage.context}.get(name, ANYTHING)

    def _assign(self, target: ast.expr, value: Any, names: Names) -> None:
        match target:
            case ast.Name(id=name):
                is_unknown = value is ANYTHING or value is FOREIGN
                known = self._by_name(name) if is_unknown else ANYTHING
                names[name] = value if known is ANYTHING else known
            case ast.Subscript(value=holder, slice=key):
                if isinstance(entries := self._value(holder, names), dict):
                    entries[values.as_text(self._value(key, names))] = value
            case _:
                self._value(target, names)

    def _import(self, node: ast.Import | ast.ImportFrom, names: Names) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                module, top = self._module(alias.name, node), alias.name.partition(".")[0]
                names[alias.asname or top] = module if alias.asname else self._module(top, node)
                continue
            module = self._module(node.module or "", node)
            if not isinstance(module, ModuleType | SimpleNamespace):
                is_dedent = (node.module, alias.name) == ("textwrap", "dedent")
                names[alias.asname or alias.name] = textwrap.dedent if is_dedent else module
            elif alias.name == "*":
                names.update({k: v for k, v in vars(module).items() if not k.startswith("_")})
            elif hasattr(module, alias.name):
                names[alias.asname or alias.name] = getattr(module, alias.name)
            else:
                inner = f"{node.module or ''}.{alias.name}"
                names[alias.asname or alias.name] = self._module(inner, node)

    def _module(self, name: str, node: ast.Import | ast.ImportFrom) -> Any:
        top, level = name.partition(".")[0], getattr(node, "level", 0)
        beside = Path(self._file.name).absolute().parents[level - 1 : level] if level else ()
        if own := self._job.own_module(name, beside):
            return own
        if level or self._job.own_module(top) or top in ("delta", "lochan"):
            return ANYTHING
        # py4j comes with the full PySpark, and jobs import it for its exceptions.
        if top == "pyspark" or (top == "py4j" and importlib.util.find_spec(top) is None):
            return self._spark_module(name, node)
        if top not in sys.modules and importlib.util.find_spec(top) is None:
            self._cannot_tell(node, f"`{top}` is not installed here, nor beside the job.")
            return ANYTHING
        return SimpleNamespace(dedent=textwrap.dedent) if name == "textwrap" else FOREIGN

    def _spark_module(self, name: str, node: ast.stmt) -> Any:
        try:
            module = self._stage.module(name)
        except ImportError:
            self._refuse(node, Unsupported(f"`{name}` on the embedded engine", USE_SPARK))
            return FOREIGN
        if module is None:
            self._cannot_tell(node, f"`{name}` is no part of Spark SQL, and may need real Spark.")
        return module or FOREIGN

    def _value(self, node: ast.expr, names: Names) -> Any:
        match node:
            case ast.Constant(value=value):
                return value if values.is_constant(value) else ANYTHING
            case ast.Name(id=name, ctx=ast.Store()):
                names[name] = ANYTHING
            case ast.Name(id=name):
                return names.get(name, FOREIGN if name == "open" else ANYTHING)
            case ast.JoinedStr(values=parts):
                return values.joined([self._value(part, names) for part in parts])
            case ast.FormattedValue(value=value, conversion=-1, format_spec=None):
                return self._value(value, names)
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return [self._value(item, names) for item in items]
            case ast.Dict(keys=keys, values=items):
                entries: dict[str, Any] = {}
                for key, item in zip(keys, items, strict=True):
                    value = self._value(item, names)
                    if key is None:
                        entries |= values.entries(value)
                    else:
                        entries[values.as_text(self._value(key, names))] = value
                return entries
            case ast.BinOp(left=left, op=operator, right=right):
                return values.combined(
                    operator, self._value(left, names), self._value(right, names)
                )
            case ast.Subscript(value=holder, slice=key):
                entries, name = self._value(holder, names), self._value(key, names)
                if isinstance(entries, dict):
                    return entries.get(values.as_text(name), ANYTHING)
                return FOREIGN if entries is FOREIGN else ANYTHING
            case ast.Attribute():
                return self._attribute(self._value(node.value, names), node)
            case ast.Call():
                return self._call(node, names)
            case ast.Lambda(args=parameters, body=body):
                self._value(body, self._inside(parameters, names))
            case _:
                # A comprehension's variables are bound in its last children.
                inner = names.new_child()
                for child in reversed(list(ast.iter_child_nodes(node))):
                    self._visit(child, inner)
        return ANYTHING

    def _attribute(self, owner: Any, node: ast.Attribute) -> Any:
        name = node.attr
        if owner is FOREIGN:
            return FOREIGN if self._by_name(name) is ANYTHING else self._by_name(name)
        if isinstance(owner, SimpleNamespace):
            return getattr(owner, name, ANYTHING)
        if owner is ANYTHING and (owner := self._stage.owner_of(name)) is None:
            return self._by_name(name)
        if values.is_constant(owner) or name.startswith("__"):
            return ANYTHING
        return self._rehearse(node, name, lambda: getattr(owner, name))

    def _call(self, node: ast.Call, names: Names) -> Any:
        callee = node.func
        is_method = isinstance(callee, ast.Attribute)
        name = callee.attr if isinstance(callee, ast.Attribute) else getattr(callee, "id", "")
        owner = self._value(callee.value if isinstance(callee, ast.Attribute) else callee, names)
        given: list[Any] = []
        for argument in node.args:
            if isinstance(argument, ast.Starred):
                value = self._value(argument.value, names)
                given += value if isinstance(value, list) else [ANYTHING]
            else:
                given.append(self._value(argument, names))
        named: dict[str, Any] = {}
        for keyword in node.keywords:
            value = self._value(keyword.value, names)
            named |= {keyword.arg: value} if keyword.arg else values.entries(value)

        if is_method and values.is_constant(owner):
            return values.method_result(owner, name, given, named)
        if is_method and name.startswith("register") and owner is not FOREIGN:
            self._job.registered.add(values.as_text([*given, named.get("name")][0]).lower())
        if is_method and name.startswith(_MERGE_METHODS):
            for text in (*given, *named.values()):
                for one in text.values() if isinstance(text, dict) else [text]:
                    if isinstance(one, str):
                        self._replay(node, self._stage.frame.where, [one], {})
            return ANYTHING
        function = self._attribute(owner, callee) if isinstance(callee, ast.Attribute) else owner
        if function is FOREIGN or function is ANYTHING:
            return values.entries(named) if name == "dict" and not given else function
        if not (inspect.isroutine(function) or inspect.isclass(function)):
            return ANYTHING
        if getattr(function, "__module__", "") == "textwrap":
            return textwrap.dedent(values.joined(given))
        if (made := self._stage.made_by(function)) is not None:
            return made
        if is_method and self._stage.is_settings(owner):
            self._settings(node, name, given, named)
            return ANYTHING if name.startswith("get") else owner
        return self._replay(node, function, given, named)

    def _settings(self, node: ast.Call, name: str, given: list[Any], named: dict[str, Any]) -> None:
        pairs: list[Any] = []
        if name in ("master", "setMaster"):
            pairs = [["spark.master", *given]]
        elif name == "setAll" and given:
            pairs = given[0] if isinstance(given[0], list) else [ANYTHING]
        elif "map" in named:
            pairs = [list(pair) for pair in values.entries(named["map"]).items()]
        elif name in ("config", "set", "setIfMissing") and len(given) + len(named) > 1:
            pairs = [[*given, *named.values()]]
        for pair in pairs:
            key, value = pair if isinstance(pair, list) and len(pair) == 2 else (ANYTHING,) * 2
            key, text = values.as_text(key), values.as_text(value)
            if UNKNOWN in key:
                self._cannot_tell(node, "The name of this setting is computed when the job runs.")
            else:
                text = text.lower() if isinstance(value, bool) else text
                self._report(node, self._job.checker.setting(key, text))

    def _replay(
        self, node: ast.Call, function: Any, given: list[Any], named: dict[str, Any]
    ) -> Any:
        if not self._stage.is_harmless(function):
            return ANYTHING
        name = getattr(function, "__name__", "")
        given, named = values.as_argument(given), values.as_argument(named)
        texts = [one for one in given if isinstance(one, str)]
        has_gaps = any(UNKNOWN in text for text in texts)
        is_condition = name in ("filter", "where") and len(given) == 1 and texts != [UNKNOWN]
        if has_gaps and (is_condition or name in ("sql", "expr", "selectExpr")):
            part = "This SQL" if texts == [UNKNOWN] else "A part of this SQL"
            self._cannot_tell(node, f"{part} is computed when the job runs.")
        if name.startswith("option") and UNKNOWN in (*named, *texts[:1]):
            self._cannot_tell(node, "The names of these options are computed when the job runs.")
        result = self._rehearse(node, name, lambda: function(*given, **named), has_gaps)
        if result is ANYTHING and (likely := self._stage.after_failure(function)) is not None:
            return likely
        return result

    def _rehearse(
        self, node: ast.expr, name: str, step: Callable[[], Any], has_gaps: bool = False
    ) -> Any:
        try:
            result = self._stage.read(step())
        except Exception as error:  # mostly for want of a true argument, or of an answer
            result = ANYTHING
            if needs_spark(error) or str(error).startswith("[UNSUPPORTED_FEATURE]"):
                refusal = Unsupported(f"`{name}` on the embedded engine", USE_SPARK)
                self._job.report(self._file, [Refusal(refusal, name)], *_span(node))
                result = FOREIGN
        heard = self._job.take_heard()
        # What fills a gap may be more than a name.
        sure = (one for one in heard if not (has_gaps and isinstance(one.error, ParseError)))
        self._report(node, sure)
        return ANYTHING if values.is_constant(result) else result

    def _report(self, node: ast.expr, refusals: Iterable[Refusal]) -> None:
        self._job.report(self._file, refusals, *_span(node))

    def _refuse(self, node: ast.stmt, error: LochanError) -> None:
        self._job.report(self._file, [Refusal(error)], node.lineno, node.lineno)

    def _cannot_tell(self, node: ast.stmt | ast.expr, message: str) -> None:
        self._job.found.append(Finding(self._file.name, _span(node)[0], "cannot tell", message))


def _span(node: ast.stmt | ast.expr) -> tuple[int, int]:
    """The lines of the last step in a chain of calls."""
    step = node.func if isinstance(node, ast.Call) else node
    first = step.end_lineno if isinstance(step, ast.Attribute) else None
    return first or node.lineno, node.end_lineno or node.lineno
