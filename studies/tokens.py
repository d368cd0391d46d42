"""Secrets that are shown once and stored as hashes."""

import hashlib
import secrets

from drf_spectacular.authentication import TokenScheme
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from studies.models import ApiToken, User


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def new_token() -> str:
    return secrets.token_urlsafe(32)


def issue_api_token(user: User, name: str) -> tuple[ApiToken, str]:
    token = new_token()
    return ApiToken.objects.create(user=user, name=name, digest=digest(token)), token


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = ApiToken.objects.select_related("user").filter(digest=digest(key)).first()
        if token is None:
            raise AuthenticationFailed("This token is unknown or has been revoked.")
        return token.user, token


class BearerScheme(TokenScheme):
    target_class = "studies.tokens.BearerAuthentication"
    name = "token"
    priority = 0
