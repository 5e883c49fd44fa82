"""Pure work on values: the shaping tools, and the conversions that adapters declare."""

from collections.abc import Mapping

from guidenav.dialects.base import Dialect
from guidenav.model import paths
from guidenav.model.data import Json
from guidenav.model.results import Reply, items_in, text_of
from guidenav.model.tools import Tool
from guidenav.sources.base import Connector, Request
from guidenav.sources.builtin.engine.drafts import ShapedRows
from guidenav.workflow.combining import TABLES
from guidenav.workflow.shaping import conversions, operations, splitting
from guidenav.workflow.shaping.calls import ALL_ROWS, ShapeCall
from guidenav.workflow.shaping.shapes import undeclared_columns


class ShapingConnector(Connector):
    def call(self, request: Request) -> Reply:
        request.deadline.check()
        tool, args = request.tool, request.args
        assert isinstance(tool.call, ShapeCall)
        if tool.call.operation == "combine":
            from guidenav.sources.builtin.engine.combine import combined

            limits = request.deadline, request.max_rows
            return combined(args["query"], args[TABLES], self.context.mesh.zone, *limits)
        return self._reply(request, tool.call)

    def dialect(self, tool: Tool) -> Dialect:
        """It knows no tables. A step's call checks its query against those that it is given."""
        from guidenav.dialects.combine.dialect import CombineDialect

        return CombineDialect()

    def describe(self, tool: Tool, args: Mapping[str, Json]) -> str:
        settings = [f"{f.name}={text_of(args[f.name])}" for f in tool.inputs[1:] if f.name in args]
        return " ".join([tool.source_name, *settings])

    def _reply(self, request: Request, call: ShapeCall) -> Reply:
        given = {**call.settings, **request.args}
        rows = items_in(given.get(request.tool.inputs[0].name), paths.ROOT)
        shaped = ShapedRows(rows, request.rows_shape, self.context.mesh.zone, request.deadline)
        if request.tool.role == "shaping":
            operations.require_nested(rows, undeclared_columns(request.rows_shape, given))
        if call.operation != "filter":
            return Reply(self._result(request, call, shaped))
        test = given["column"], given["operator"], given["value"]
        match_case = given.get("match_case")
        return shaped.filtered(*test, match_case=match_case, feeds_a_write=request.feeds_a_write)

    def _result(self, request: Request, call: ShapeCall, shaped: ShapedRows) -> Json:
        tool, args, rows = request.tool, request.args, shaped.rows
        given = {**call.settings, **args}
        value = args.get(tool.inputs[0].name)
        match call.operation:
            case "group" if given["by"] == ALL_ROWS:
                return shaped.totalled(given["aggregate"], given.get("column", ""))
            case "group":
                return shaped.grouped(given["by"], given["aggregate"], given.get("column", ""))
            case "sort":
                return shaped.ordered(
                    given["column"], descending=given.get("order") == "descending"
                )
            case "top":
                return shaped.top(given["count"], given.get("column", ""))
            case "columns" | "table":
                return operations.picked(rows, given.get("columns", ()))
            case "split":
                return splitting.rows_in(value)
            case "extract":
                return conversions.extracted(value, given["path"], many=bool(tool.output.items))
            case "project":
                return conversions.projected(value, given["fields"])
            case "text":
                return conversions.markdown(rows)
            case "template":
                return conversions.filled(given["text"], value, args)
