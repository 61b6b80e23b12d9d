"""Every version of a function that differs from it by one small slip."""

import ast
import copy
from difflib import ndiff

OTHER_OPERATORS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE, ast.Eq],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.FloorDiv, ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd, ast.BitXor],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
OTHER_NAMES = {
    "min": "max",
    "max": "min",
    "any": "all",
    "all": "any",
    "sum": "max",
    "append": "extend",
    "extend": "append",
    "startswith": "endswith",
}
# A set is sorted, so that a mutant behaves the same in every run.
LISTED = "def listed(items): return (sorted if isinstance(items, set) else list)(items)\n"


def mutants(source):
    """Pairs of a description, made of the changed lines, and the code."""
    tree = ast.parse(source)
    for node in ast.walk(tree):  # what cannot change a result
        if isinstance(node, ast.FunctionDef):
            node.returns, node.body = None, node.body[bool(ast.get_docstring(node)) :]
        elif isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.AnnAssign):
            node.annotation = ast.Name("object", ast.Load())
    before = ast.unparse(tree)
    seen = {before}
    for parent in list(ast.walk(tree)):
        for field, value in ast.iter_fields(parent):
            for at, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
                for slip in list(_slips(node)):
                    changed = slip if at is None else [*value[:at], slip, *value[at + 1 :]]
                    setattr(parent, field, changed)
                    after = _unparsed(tree)
                    setattr(parent, field, value)
                    if after and after not in seen:
                        seen.add(after)
                        yield _described(before, after), LISTED + after


def _unparsed(tree):
    try:
        compile(code := ast.unparse(ast.fix_missing_locations(tree)), "<mutant>", "exec")
    except (SyntaxError, ValueError):
        return None
    return code


def _described(before, after):
    lines = list(ndiff(*([s.strip() for s in code.splitlines()] for code in (before, after))))
    added = [line[2:] for line in lines if line.startswith("+") and line != "+ pass"]
    return " ".join(added) or "without " + next(s[2:] for s in lines if s.startswith("-"))


def _but(node, **changes):
    node = copy.copy(node)
    vars(node).update(changes)
    return node


def _without_each(items):
    return (items[:at] + items[at + 1 :] for at in range(len(items)))


def _within(template, node):
    return ast.parse(template.format(f"({ast.unparse(node)})"), mode="eval").body


def _slips(node):
    yield from (other() for other in OTHER_OPERATORS.get(type(node), []))
    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(value="utf-8"):  # which has many spellings
            yield from (ast.Constant("utf-16"), ast.Constant("cp1250"))
        case ast.Constant(value=str(value) | bytes(value)):
            yield from map(ast.Constant, _without_each(value))
        case ast.Name(id=name) if name in OTHER_NAMES:
            yield _but(node, id=OTHER_NAMES[name])
        case ast.Attribute(attr=name) if name in OTHER_NAMES:
            yield _but(node, attr=OTHER_NAMES[name])
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.BoolOp(values=parts):
            yield from parts
        case ast.Tuple(elts=parts, ctx=ast.Load()) | ast.List(elts=parts, ctx=ast.Load()):
            yield from (_but(node, elts=fewer) for fewer in [*_without_each(parts), parts[::-1]])
        case ast.Call(func=ast.Attribute(attr="heappush"), args=[heap, entry]):
            yield _within(f"{ast.unparse(heap)}.append({{}})", entry)
        case ast.Call(func=ast.Attribute(attr="heappop"), args=[heap]):
            yield from (_within(f"{{}}.pop({at})", heap) for at in ("", "0"))
        case ast.Call(func=function, args=arguments, keywords=keywords):
            if getattr(function, "id", "") in ("sorted", "reversed"):
                yield _within("list({})", arguments[0])
            yield from (_but(node, keywords=fewer) for fewer in _without_each(keywords))
            if getattr(function, "id", "") == "len":
                yield _within("len(set({}))", arguments[0])
                yield from (_within(f"{{}} {sign} 1", node) for sign in "+-")
        case ast.If() | ast.IfExp():
            yield from (_but(node, test=ast.Constant(value)) for value in (True, False))
        case ast.While(test=test, body=body, orelse=[]):
            yield ast.If(test, body, [])
        case ast.For(iter=items) | ast.comprehension(iter=items):
            yield from (
                _but(node, iter=_within(f"listed({{}})[{s}]", items)) for s in ("1:", ":-1")
            )
            if getattr(node, "ifs", None):
                yield _but(node, ifs=[])
        case ast.AugAssign(target=target, value=value):
            yield from (ast.Pass(), ast.Assign([target], value))
        case ast.Break():
            yield from (ast.Pass(), ast.Continue())
        case ast.Expr() | ast.Assign() | ast.Continue() | ast.Delete():
            yield ast.Pass()
