"""The JSON API: `POST /api/v1/<tool>`, described by OpenAPI."""

PREFIX = "/api/v1/"
