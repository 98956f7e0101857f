#pragma once

#include "base/json.hpp"
#include "http/router.hpp"

namespace wadi::http {

/// The OpenAPI 3.1 document of a route table.
///
/// Its types come from YAML files that map each type's name to its members, as `name: type -- description`. A name
/// that ends in `?` is optional, and `extends: Other Types` takes in their members. A type is string, integer, number,
/// boolean, instant, any, another type's name, a 'literal', `type[]`, `map<type>`, or several of them between `|`,
/// where `null` may be one.
json::object openapi_document(const Router& router);

/// Serves that document, and Swagger UI over it.
void add_openapi_routes(Router& router);

}  // namespace wadi::http
