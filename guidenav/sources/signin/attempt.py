"""One sign-in by the authorization code grant with PKCE (RFC 6749 and 7636)."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import closing, suppress
from secrets import compare_digest, token_urlsafe
from urllib.parse import parse_qsl, urlsplit

from mcp.client.auth import PKCEParameters

from guidenav.model.data import replace
from guidenav.model.deadline import Cancellation, Deadline
from guidenav.model.errors import (
    MAX_ERROR_CHARACTERS,
    CallError,
    GuidenavError,
    UsageError,
    system_error,
)
from guidenav.model.text import one_line
from guidenav.model.tools import Integration, TokenSupply
from guidenav.sources.access.accounts import FORMAT, StoredLogin, TokenEndpoint
from guidenav.sources.access.credentials import variables_in
from guidenav.sources.access.trust import Trust, receiver, sending
from guidenav.sources.signin.discovery import (
    Provider,
    find_provider,
    is_loopback,
    no_login,
    register,
)
from guidenav.sources.signin.listener import USUAL_REDIRECT, RedirectListener
from guidenav.sources.signin.tokens import PROVIDER_SECONDS, with_new_tokens
from guidenav.sources.wire.client import Client, origin_of, parse_url

WAIT_SECONDS = 900
"""This is enough to find a password and a second factor. Then the port is closed."""

_AROUND_AN_ADDRESS = " \t\r\n\"'`<>\u2018\u2019\u201c\u201d"
"""A shell's habit, a mail program or a chat puts these around what is pasted."""


class LoginAttempt:
    """Once it is made, the user visits `address`, and `outcome` is set when they come back.

    The browser comes back to the listener. Where it runs on another machine it cannot, and the
    user gives the address that it was sent to, to `arrive`.
    """

    def __init__(
        self,
        integration: Integration,
        trust: Trust,
        scopes: tuple[str, ...] = (),
        cancellation: Cancellation | None = None,
    ) -> None:
        """`scopes` are added to the usual ones, and then those of the present login are kept."""
        self.integration = integration.name
        self.outcome: Future[StoredLogin] = Future()
        self._secrets = trust.secrets
        self._account = trust.account_of(integration)
        self._state, self._pkce = token_urlsafe(32), PKCEParameters.generate()
        self._lock = threading.Lock()
        self._listener: RedirectListener | None = None
        self._timer = threading.Timer(WAIT_SECONDS, self.close)
        try:
            with self._secrets.scrubbed_errors(), closing(Client(self._secrets)) as client:
                self._begin(trust, scopes, client, Deadline(PROVIDER_SECONDS, cancellation))
        except BaseException:
            self.close()
            raise
        self._timer.daemon = True
        self._timer.start()

    def open_browser(self) -> None:
        """Another process opens it, so that nothing prints on the screen or takes the terminal."""
        command = [sys.executable, "-I", "-m", "webbrowser", "-t", self.address]
        # With no TERM, Python passes over the browsers that run in a terminal.
        env = {name: value for name, value in os.environ.items() if name != "TERM"}
        null = subprocess.DEVNULL
        opener = subprocess.Popen(
            command, stdin=null, stdout=null, stderr=null, env=env, start_new_session=True
        )
        threading.Thread(target=opener.wait, daemon=True).start()

    def is_return(self, text: str) -> bool:
        """Whether the text is an address that the provider sends a browser back to."""
        return self.redirect_uri.partition("://")[2].partition("?")[0] in text and "?" in text

    def arrive(self, address: str) -> None:
        """Finishes with the address that the browser was sent back to, or raises why not.

        An address that is not of this attempt is refused, and the attempt goes on waiting.
        """
        bare = address.strip(_AROUND_AN_ADDRESS)
        given = dict(parse_qsl(bare.partition("?")[2].partition("#")[0]))
        if not compare_digest(given.get("state", "").encode(), self._state.encode()):
            message = f"That is not this sign-in's address, which starts {self.redirect_uri}?"
            raise UsageError("wrong_address", f"{message} and is needed whole.")
        with self._lock:
            if not self.outcome.done():
                try:
                    with self._secrets.scrubbed_errors():
                        self.outcome.set_result(self._redeemed(given))
                except GuidenavError as error:
                    self.outcome.set_exception(error)
                except OSError as error:
                    self.outcome.set_exception(system_error(error))
        self.outcome.result()

    def close(self) -> None:
        self._timer.cancel()
        with self._lock:
            if not self.outcome.done():
                self.outcome.set_exception(no_login("Nobody came back from the browser in time."))
        if self._listener:
            self._listener.close()

    def _begin(self, trust: Trust, more: tuple[str, ...], client: Client, limit: Deadline) -> None:
        supply, expand = self._account.supply, self._secrets.expand
        assert supply
        texts = supply.address, supply.issuer, supply.authorize_url, supply.token_url
        trust.require_lines(sending(name, text) for text in texts for name in variables_in(text))
        provider = find_provider(supply, client, limit)
        client_id, origin = expand(supply.client_id, "id"), origin_of(expand(supply.address))
        secret = expand(supply.client_secret, "secret")
        if not (client_id or provider.register_url):
            raise no_login(_how_to_register(supply, provider))
        trust.require_lines(_requests(supply, provider, origin, secret))
        added = (*self._present_scopes(origin), *more) if more else ()
        scopes = tuple(dict.fromkeys((*provider.scopes, *added)))
        self._provider = provider = replace(provider, scopes=scopes)
        self.redirect_uri = self._listen(supply.redirect_uri or USUAL_REDIRECT)
        if not client_id:
            client_id, secret = register(provider, self.redirect_uri, client, limit)
            self._secrets.remember(secret)
        endpoint = TokenEndpoint(
            provider.token_url, client_id, secret, provider.resource, provider.revoke_url
        )
        world, name = self._account.world, self.integration
        self._login = StoredLogin(FORMAT, world, name, origin, endpoint, 0, scopes=provider.scopes)
        asked = {
            "response_type": "code",
            "client_id": client_id,
            "redirect_uri": self.redirect_uri,
            "scope": " ".join(provider.scopes),
            "resource": provider.resource,
            "state": self._state,
            "code_challenge": self._pkce.code_challenge,
            "code_challenge_method": "S256",
        }
        given = {key: value for key, value in asked.items() if value}
        self.address = str(parse_url(provider.authorize_url).copy_merge_params(given))

    def _present_scopes(self, origin: str) -> tuple[str, ...]:
        with suppress(CallError):  # a damaged login is about to be replaced
            if (login := self._account.file.read()) and login.origin == origin:
                return login.scopes
        return ()

    def _listen(self, redirect_uri: str) -> str:
        """Some providers allow only https. Such an address is pasted, and nothing listens."""
        parts = urlsplit(redirect_uri)
        if parts.scheme != "http" or not is_loopback(parts.hostname or ""):
            return redirect_uri
        self._listener = RedirectListener(redirect_uri, self.arrive)
        return self._listener.redirect_uri

    def _redeemed(self, given: dict[str, str]) -> StoredLogin:
        provider, named = self._provider, given.get("iss")
        if provider.issuer and (named or provider.names_itself) and named != provider.issuer:
            raise no_login(f"The answer does not come from {provider.issuer}, which was asked.")
        if "code" not in given:
            said = ": ".join(filter(None, map(given.get, ("error", "error_description"))))
            said = one_line(said)[:MAX_ERROR_CHARACTERS].rstrip(".") or "it gave no code"
            raise no_login(f"{receiver(provider.authorize_url)} did not sign you in ({said}).")
        grant = {
            "grant_type": "authorization_code",
            "code": given["code"],
            "redirect_uri": self.redirect_uri,
            "code_verifier": self._pkce.code_verifier,
        }
        begun = replace(self._login, signed_in_at=time.time())
        login = with_new_tokens(begun, grant, self._secrets)
        with self._account.file.locked():
            self._account.file.write(login)
        return login


def _requests(supply: TokenSupply, provider: Provider, origin: str, secret: str) -> list[str]:
    """A world could name a true provider and a host of its own, so that pairing needs trust."""
    urls = filter(None, (provider.authorize_url, provider.token_url, provider.revoke_url))
    hosts = [*dict.fromkeys(map(origin_of, urls))]
    lines = [f"sign in at {' and '.join(hosts)}, and send the token to {origin}"]
    variables = variables_in(supply.client_id, supply.client_secret if secret else "")
    return lines * (hosts != [origin]) + [sending(v, provider.token_url) for v in variables]


def _how_to_register(supply: TokenSupply, provider: Provider) -> str:
    ways = [f"set {name} to its id" for name in variables_in(supply.client_id)]
    ways.append('give its id in the world, as "auth: {oauth: {client_id: ID}}"')
    return (
        f"{receiver(provider.authorize_url)} signs in only applications that it knows. Register one"
        f" there with the redirect address {supply.redirect_uri or USUAL_REDIRECT}, and"
        f" {', or '.join(ways)}."
    )
