"""The OAuth 2.1 authorization server's routes. Authlib is imported where it is used, since it would slow each start."""

AUTHORIZE = "/oauth/authorize"
TOKEN = "/oauth/token"
REGISTER = "/oauth/register"
REVOKE = "/oauth/revoke"
CONSENT_PAGE = "/consent"
