"""The OpenAPI schema, as JSON and as a page."""

from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from drf_spectacular.generators import SchemaGenerator

Schema = dict[str, Any]

ERROR = {
    "type": "object",
    "required": ["detail"],
    "properties": {
        "detail": {"type": "string"},
        "errors": {"description": "Messages by field, where the input was not valid."},
    },
}


def document_errors(result: Schema, **context: Any) -> Schema:
    result["components"]["schemas"]["Error"] = ERROR
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["responses"]["4XX"] = {"description": "Refused.", "content": content}
    return result


@cache
def schema() -> Schema:
    return dict(SchemaGenerator().get_schema(public=True))


def type_of(shape: Schema) -> dict[str, str]:
    """How the page names a type, and the component that the name links to."""
    shape = (shape.get("allOf") or shape.get("oneOf") or [shape])[0]
    if "items" in shape:
        item = type_of(shape["items"])
        return item | {"name": f"list of {item['name']}"}
    if component := shape.get("$ref", "").rpartition("/")[2]:
        return {"name": component, "component": component}
    if "enum" in shape:
        return {"name": " | ".join(map(str, shape["enum"]))}
    return {"name": "file" if shape.get("format") == "binary" else shape.get("type", "any")}


def body_of(message: Schema) -> dict[str, str] | None:
    return next((type_of(media["schema"]) for media in message.get("content", {}).values()), None)


@cache
def reference() -> str:
    operations = [
        {
            "method": method.upper(),
            "path": path,
            "description": operation.get("description", ""),
            "query": [
                parameter | {"type": type_of(parameter["schema"])}
                for parameter in operation.get("parameters", [])
                if parameter["in"] == "query"
            ],
            "takes": body_of(operation.get("requestBody", {})),
            "gives": {code: body_of(answer) for code, answer in operation["responses"].items()},
        }
        for path, methods in schema()["paths"].items()
        for method, operation in methods.items()
    ]
    components = {
        name: {
            "type": type_of(shape),
            "fields": [
                field | {"name": key, "type": type_of(field), "required": key in required}
                for key, field in shape.get("properties", {}).items()
            ],
        }
        for name, shape in schema()["components"]["schemas"].items()
        for required in [shape.get("required", [])]
    }
    return render_to_string("api/operations.html", {"operations": operations, "types": components})


@login_required
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html", {"reference": reference()})


def as_json(request: HttpRequest) -> HttpResponse:
    return JsonResponse(schema())
