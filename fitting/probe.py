"""Takes a fingerprint of every feature, so that a test can tell when one has changed.

A few goals are walked in a small fixed world, and all the values that the scorers are given are
kept. A feature's fingerprint is the length of that long vector and two projections of it. Unlike a
hash, these move only a little under another processor's rounding. The world and the goals are made
so that every feature is somewhere other than 0; a new feature may need a new tool or goal here.
"""

from collections import defaultdict
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import numpy as np

from guidenav.language.goal import read_goal
from guidenav.model.data import replace
from guidenav.model.deadline import silent
from guidenav.model.mesh import Mesh
from guidenav.model.types import TABLE, Field, Product, SemanticType, Shape
from guidenav.planning.index.encoder.embeddings import Embedder
from guidenav.planning.index.tool_index import ToolIndex
from guidenav.planning.ranking.clause_match import GoalMatch
from guidenav.planning.ranking.clause_scores import ClauseScores
from guidenav.planning.ranking.features.served import SERVED_FEATURES, ServedEvidence
from guidenav.planning.ranking.next_step import step_features
from guidenav.planning.ranking.progress import WalkProgress
from guidenav.planning.ranking.routes import Routes
from guidenav.sources.http.calls import HttpCall
from guidenav.storage.cache import Cache
from tests.support.meshes import key, tool, whole

TOLERANCE = 1e-3
"""A fingerprint may move by this share of its length. Rounding moves it by far less."""

WALKS = {
    'refund the last order of customer "Grace Hopper" and then print a letter': (
        "Search customers, List a customer's orders, Create a refund, Print a letter"
    ),
    "which coupons are still valid for my account?": "Get my account, List coupons",
    "create an order for ada@example.com worth $40 with the coupon SPRING24": (
        "Search customers, List coupons, Create an order"
    ),
    "archive order 4711, then delete it": "Update an order, Delete an order",
    "close the second issue in north/shop": "List issues, Close an issue",
    "export the purchases by Ada Lovelace to a spreadsheet": (
        "Search customers, List a customer's orders, Export to a spreadsheet"
    ),
    "who placed ord_93X?": "Get an order, Get a customer",
    "create the order again": "List a customer's orders, Create an order",
    "invite a customer": "Search customers",
    "show the total of the custommer's ordrs": "List a customer's orders",
    "valid coupons": "List coupons",
    "expedite the order": "Update an order",
}


def fingerprints(scorers):
    """Returns three numbers for each feature of each scorer, under the name `SCORER.FEATURE`."""
    values = defaultdict(list)
    for scorer, features in _scorers_inputs(scorers):
        for name, value in features.items():
            values[f"{scorer}.{name}"].append(value.ravel())
    return {name: _fingerprint(np.concatenate(parts)) for name, parts in values.items()}


def changed_features(recorded, present):
    """Returns the features that were added or removed, or whose values differ."""

    def is_same(name):
        before, now = recorded.get(name), present.get(name)
        return before and now and np.allclose(before, now, rtol=0, atol=TOLERANCE * before[0])

    return sorted(name for name in recorded | present if not is_same(name))


def _fingerprint(values):
    angles = np.arange(len(values), dtype=float) ** 2  # these follow no period of the arrays
    numbers = np.linalg.norm(values), values @ np.cos(angles), values @ np.sin(angles)
    return [float(f"{number:.6g}") for number in numbers]


def _scorers_inputs(scorers):
    with TemporaryDirectory() as folder:
        embedder = Embedder("probe", _encode, lambda word: word[::6])
        index = ToolIndex(_world(), embedder, Cache(Path(folder)), silent)
    numbers = {each.label: number for number, each in enumerate(index.graph.steps)}
    for goal, labels in WALKS.items():
        scores = ClauseScores(GoalMatch(read_goal(goal), index), scorers)
        yield "aim", scores.match.aim_features()
        yield from (("lookup", features) for features in scores.lookup_features())
        walk = WalkProgress(scores, [])
        for label in labels.split(", "):
            yield "step", step_features(walk, Routes(walk))
            walk = walk.after(numbers[label])
            yield "served", SERVED_FEATURES.of(ServedEvidence(walk))


@cache
def _encode(text):
    """Stands in for the model, which quick tests lack: texts that share letters are near."""
    padded = f"  {text.lower()} "
    return sum(_direction(padded[start : start + 3]) for start in range(len(padded) - 2))


@cache
def _direction(letters):
    # Only RandomState promises the same numbers in every release of numpy.
    return np.random.RandomState(crc32(letters.encode())).normal(size=96).astype(np.float32)


def _world():
    def returns(noun, *columns, items="", mentions=()):
        own = Product(f"shop.{noun}@1", {"id": "$.id"}, items)
        others = (Product(f"shop.{other}@1", {}, items, mentioned=True) for other in mentions)
        return Shape((own, *others), items, tuple(map(Field, columns)))

    def operation(name, label, *inputs, **traits):
        effect = {"GET": "read", "DELETE": "destructive"}.get(name.split()[0], "write")
        made = tool(f"shop.{crc32(name.encode())}", label, *inputs, effect=effect, **traits)
        return replace(made, source_name=name, call=HttpCall(*name.split()))

    customer, order = key("customer"), key("order")
    repository = [
        Field(k, required=True, type="shop.repository@1", key=k) for k in ("owner", "repo")
    ]
    issue = Field("number", "integer", required=True, type="shop.issue@1", key="number")
    tools = [
        operation(
            "GET /customers/search",
            "Search customers",
            Field("text", required=True),
            gives=returns("customer", "name", "email", items="$"),
            finder="text",
        ),
        operation("GET /customers/{id}", "Get a customer", customer, gives=returns("customer")),
        operation("GET /me", "Get my account", gives=returns("customer", "email")),
        operation(
            "GET /customers/{id}/orders",
            "List a customer's orders",
            customer,
            key("coupon", required=False),
            gives=returns("order", "total", "coupon", items="$", mentions=["coupon"]),
            description="Returns what a customer has bought. The newest purchase comes first.",
        ),
        operation(
            "GET /orders/{id}",
            "Get an order",
            order,
            gives=returns("order", "customer", "total", mentions=["customer"]),
        ),
        operation(
            "POST /orders",
            "Create an order",
            *(customer, key("coupon", required=False), Field("amount"), Field("email")),
            gives=returns("order"),
        ),
        operation("PATCH /orders/{id}", "Update an order", order, Field("archived", "boolean")),
        operation("DELETE /orders/{id}", "Delete an order", order),
        operation("POST /refunds", "Create a refund", order, Field("amount")),
        operation("GET /coupons", "List coupons", gives=returns("coupon", "valid", items="$")),
        operation(
            "GET /vouchers",
            "List vouchers",
            gives=returns("coupon", items="$"),
            description="This is deprecated.",
        ),
        operation("GET /repos", "List repositories", gives=returns("repository", items="$")),
        operation(
            "GET /repos/{owner}/{repo}/issues",
            "List issues",
            *repository,
            gives=returns("issue", "title", items="$"),
        ),
        operation(
            "PUT /repos/{owner}/{repo}/issues/{number}", "Close an issue", *repository, issue
        ),
        operation("POST /letters", "Print a letter", whole("letter")),
        operation(
            "POST /sheets",
            "Export to a spreadsheet",
            Field("rows", "object", required=True, many=True, type=TABLE),
        ),
        tool(
            "shop.receipt",
            "Word a receipt",
            whole("order"),
            gives=returns("letter"),
            effect="pure",
            role="adapter",
        ),
    ]
    types = [
        *(
            SemanticType(f"shop.{n}@1", n, ("id",))
            for n in ("customer", "order", "coupon", "letter")
        ),
        SemanticType("shop.repository@1", "repository", ("owner", "repo")),
        SemanticType("shop.issue@1", "issue", ("number",), parent="shop.repository@1"),
    ]
    return Mesh("probe", types={t.name: t for t in types}, tools={t.id: t for t in tools})
