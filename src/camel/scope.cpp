#include "camel/scope.hpp"

namespace wadi::camel {

Scope Scope::from(const Arguments& arguments) {
  return {arguments.text("environment"), arguments.text("application"), arguments.text("routeId")};
}

bool Scope::includes(const Owner& owner) const {
  return environment.value_or(owner.environment) == owner.environment &&
         application.value_or(owner.application) == owner.application;
}

Conditions Scope::conditions(Query& query) const {
  Conditions conditions;
  require_equal(conditions, query, "environment", environment);
  require_equal(conditions, query, "application_id", application);
  require_equal(conditions, query, "route_id", route);
  return conditions;
}

}  // namespace wadi::camel
