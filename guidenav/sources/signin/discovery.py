"""Finds where to sign in, and registers a client there if the world names none.

The steps and the documents are those of MCP's authorization specification, by its SDK's own
helpers: the resource's metadata (RFC 9728) names an issuer, the issuer's (RFC 8414, or OpenID
Connect) names its endpoints, and one of those may register a client (RFC 7591). The SDK's whole
flow is not used, because it runs within a call, and keeps no expiry and no lock between processes.
"""

import ipaddress
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from mcp.client.auth import utils as sdk
from mcp.shared.auth import (
    OAuthClientInformationFull,
    OAuthClientMetadata,
    OAuthMetadata,
    ProtectedResourceMetadata,
)
from mcp.shared.auth_utils import check_resource_allowed
from pydantic import AnyUrl, BaseModel, ValidationError

from guidenav.model.data import Data, encode_json, replace
from guidenav.model.deadline import Deadline
from guidenav.model.errors import CallError, RefusedError
from guidenav.model.tools import TokenSupply
from guidenav.sources.kit.locations import is_url
from guidenav.sources.wire.client import Client, origin_of, parse_url

M = TypeVar("M", bound=BaseModel)

_OPENID_PATH = "/.well-known/openid-configuration"
_JSON = {"Content-Type": "application/json"}


class Provider(Data, frozen=True):
    authorize_url: str
    token_url: str
    revoke_url: str = ""
    register_url: str = ""
    scopes: tuple[str, ...] = ()
    resource: str = ""
    issuer: str = ""
    """It is known only by discovery."""
    names_itself: bool = False
    """It promises to name its issuer when it sends the browser back (RFC 9207)."""


def find_provider(supply: TokenSupply, client: Client, deadline: Deadline) -> Provider:
    expand = client.secrets.expand
    address = expand(supply.address)
    if not is_url(address):
        raise no_login('There is no address to sign in to. Give it a "url" in the world.')
    issuer, *stated = (
        url and str(parse_url(expand(url), address))
        for url in (supply.issuer, supply.authorize_url, supply.token_url, supply.revoke_url)
    )
    is_local = any(is_loopback(parse_url(url).host) for url in (address, issuer, *stated))
    search = _ProviderSearch(address, supply.is_mcp, is_local, client, deadline)
    search.require_private(address)
    if supply.authorize_url:
        found = Provider(stated[0], stated[1], resource=search.usual_resource)
    else:
        found = search.provider(issuer)
    scopes = supply.scopes or found.scopes
    found = replace(found, revoke_url=stated[2] or found.revoke_url, scopes=scopes)
    for url in (found.authorize_url, found.token_url, found.revoke_url, found.register_url):
        if url:
            search.require_private(url)
    return found


def register(
    provider: Provider, redirect_uri: str, client: Client, deadline: Deadline
) -> tuple[str, str]:
    """Gives a new client's id, and its secret if the provider insists on one."""
    asked = OAuthClientMetadata(
        client_name="guidenav",
        redirect_uris=[AnyUrl(redirect_uri)],
        token_endpoint_auth_method="none",
        scope=" ".join(provider.scopes) or None,
    )
    content = asked.model_dump_json(exclude_none=True).encode()
    answer = client.send("POST", provider.register_url, deadline, headers=_JSON, content=content)
    try:
        answer.raise_for_status()
        made = OAuthClientInformationFull.model_validate(answer.value)
    except (CallError, ValidationError) as error:
        said = error.message if isinstance(error, CallError) else "Its reply names no client."
        raise no_login(f"{provider.register_url} did not register guidenav. {said}") from None
    return made.client_id, made.client_secret or ""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True)
class _ProviderSearch:
    address: str
    is_mcp: bool
    is_local: bool
    """The world names this machine. If not, no server's word may turn a request toward it."""
    client: Client
    deadline: Deadline

    @property
    def usual_resource(self) -> str:
        return _resource(self.address) if self.is_mcp else ""

    def require_private(self, url: str) -> None:
        """RFC 6749 and 6750 let no password, code or token cross a network in the clear."""
        parsed = parse_url(url)
        is_here = is_loopback(parsed.host)
        if is_here and not self.is_local:
            raise no_login(f"A server elsewhere sends the sign-in to {origin_of(url)}.")
        if parsed.scheme != "https" and not (parsed.scheme == "http" and is_here):
            raise no_login(
                f'A sign-in needs https, or this machine. "{origin_of(url)}" is neither.'
            )

    def provider(self, issuer: str) -> Provider:
        named, scope = self._challenge() if self.is_mcp else (None, None)
        own, resource, scopes = _resource(self.address), self.usual_resource, (scope or "").split()
        urls = sdk.build_protected_resource_metadata_discovery_urls(named, own)
        if not issuer and (described := self._first(urls, ProtectedResourceMetadata)):
            resource, issuer = str(described.resource), str(described.authorization_servers[0])
            scopes = scopes or described.scopes_supported or []
            if not check_resource_allowed(own, str(parse_url(resource))):
                raise no_login(f"{origin_of(own)} asks for a token that is meant for {resource}.")
        metadata = self._metadata(issuer or origin_of(own))
        if scopes and "offline_access" in (metadata.scopes_supported or ()):
            scopes = [*scopes, "offline_access"]  # or such a provider gives no refresh token
        return Provider(
            str(metadata.authorization_endpoint),
            str(metadata.token_endpoint),
            str(metadata.revocation_endpoint or ""),
            str(metadata.registration_endpoint or ""),
            tuple(scopes),
            resource,
            str(metadata.issuer),
            bool(metadata.authorization_response_iss_parameter_supported),
        )

    def _metadata(self, issuer: str) -> OAuthMetadata:
        # An OpenAPI document gives the metadata's own address, which need not start as its issuer.
        is_exact = _OPENID_PATH in issuer
        urls = sdk.build_oauth_authorization_server_metadata_discovery_urls(issuer, self.address)
        metadata = self._first([issuer] if is_exact else urls, OAuthMetadata)
        if metadata is None:
            advice = 'Give "authorize_url" and "token_url" under "auth: oauth" in the world.'
            raise no_login(f"{issuer} does not say where to sign in. {advice}")
        if not (is_exact or sdk.issuers_match(str(metadata.issuer), issuer)):
            advice = 'If that is right, give it as "issuer" under "auth: oauth" in the world.'
            raise no_login(
                f"The sign-in of {issuer} claims to be that of {metadata.issuer}. {advice}"
            )
        # MCP has a client refuse a provider that is silent on PKCE. Elsewhere silence is usual.
        methods = metadata.code_challenge_methods_supported or ([] if self.is_mcp else ["S256"])
        if "S256" not in methods:
            raise no_login(f"{issuer} does not offer PKCE with S256, which guards a sign-in.")
        return metadata

    def _challenge(self) -> tuple[str | None, str | None]:
        """Pings an MCP server with no token. Its 401 may name its metadata and its scopes."""
        ping = encode_json({"jsonrpc": "2.0", "id": 1, "method": "ping"})
        headers = _JSON | {"Accept": "application/json, text/event-stream"}
        answer = self.client.send(
            "POST", self.address, self.deadline, headers=headers, content=ping
        )
        named = sdk.extract_resource_metadata_from_www_auth(answer.response)
        return named, sdk.extract_scope_from_www_auth(answer.response)

    def _first(self, urls: Iterable[str], kind: type[M]) -> M | None:
        for url in urls:
            self.require_private(url)
            answer = self.client.send("GET", url, self.deadline)
            if answer.status >= 500 or answer.status == 429:  # that does not show there is none
                answer.raise_for_status(f" ({url})")
            with suppress(ValidationError):
                if answer.status == 200:
                    return kind.model_validate_json(answer.response.content)
        return None


def _resource(address: str) -> str:
    """RFC 8707 forbids a fragment and discourages a query, which may also hold a secret."""
    return origin_of(address) + parse_url(address).raw_path.decode().partition("?")[0].rstrip("/")


def no_login(message: str) -> RefusedError:
    return RefusedError("no_login", message)
