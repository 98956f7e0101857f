# The types of the endpoints for credentials. src/http/openapi.hpp gives the notation.

Session:
  role: "'viewer'|'admin'"
  name: string|null -- The token's
  open: boolean -- There are no tokens, so nobody signs in

TokenRequest:
  role: "'agent'|'viewer'|'admin'"
  name?: string -- Who or what holds it
  application?: string -- The only application that an agent may send for
Token:
  id: string
  role: "'agent'|'viewer'|'admin'"
  name: string|null
  application: string|null
  createdAt: instant
  revokedAt: instant|null
NewToken:
  extends: Token
  token: string -- Shown this once

Endpoint:
  method: string
  path: string
  role: "'anyone'|'agent'|'viewer'|'admin' -- An admin may call all of them"
