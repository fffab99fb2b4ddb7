"""HTTP towards one index: credentials stay at its origin, and passing faults are tried again."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from typing import TypeVar
from urllib.parse import unquote, urlsplit

import requests
import tenacity
import urllib3
from requests.auth import HTTPBasicAuth
from requests.utils import get_netrc_auth

from wheelog import __version__
from wheelog.config.settings import Settings
from wheelog.model.addresses import origin, without_credentials
from wheelog.model.errors import WheelogError
from wheelog.model.text import byte_size
from wheelog.sources.background import in_background, result_of

T = TypeVar("T")
LONGEST_WAIT = 300
BACKOFF = tenacity.wait_exponential(multiplier=0.25, max=30)
# A reply that drips is never silent, so it must bring this much within each timeout.
LEAST_BYTES = 16_000
# Connecting, redirects and the headers may together take this many timeouts.
TIMEOUTS_FOR_HEADERS = 3


class PassingFault(Exception):
    """A failed request that is worth another attempt, after `wait` seconds if the server asked for that."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


def login_for(index_url: str) -> tuple[str, str] | None:
    """Return the user and the password that the index's address has, or else netrc."""
    parts = urlsplit(index_url)
    login = (unquote(parts.username or ""), unquote(parts.password or ""))
    return login if any(login) else get_netrc_auth(index_url)


class _OriginSession(requests.Session):
    """A session that sends credentials to the index's origin only.

    Left alone, requests would offer netrc entries to any host that a listing or redirect names.
    """

    def __init__(self, index_url: str) -> None:
        super().__init__()
        self._origin = origin(index_url)
        self._login = login_for(index_url)
        self.auth = self._authorize
        self.headers["User-Agent"] = f"wheelog/{__version__} (release changelog generator)"

    def _authorize(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers.pop("Authorization", None)
        if self._login and origin(request.url or "") == self._origin:
            HTTPBasicAuth(self._login[0].encode(), self._login[1].encode())(request)
        return request

    def rebuild_auth(self, prepared_request: requests.PreparedRequest, response: requests.Response) -> None:
        self._authorize(prepared_request)


class Client:
    """Makes the requests for one index, with timeouts and retries. Setting `cancelled` stops them."""

    def __init__(self, index_url: str, settings: Settings) -> None:
        self._session = _OriginSession(index_url)
        self._settings = settings
        self.cancelled = threading.Event()

    def fetch(self, url: str, headers: dict[str, str], consume: Callable[[requests.Response], T]) -> T:
        """Request the URL and return what `consume` makes of the reply, retrying passing faults."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(PassingFault),
            wait=_wait,
            stop=self._gives_up,
            sleep=tenacity.sleep_using_event(self.cancelled),
        )
        try:
            return retrying(lambda: self._attempt(url, headers, consume))
        except tenacity.RetryError as failure:
            last = failure.last_attempt
            raise WheelogError(
                f"cannot fetch {shown(url)}: {last.exception()} (attempts: {last.attempt_number}). Check the "
                "address and your connection and run again, or use --offline to work from the cache."
            ) from None

    def body(self, response: requests.Response, decode: bool) -> Iterator[bytes]:
        """Yield the reply's bytes, and fail if they come too slowly. `decode` undoes its Content-Encoding."""
        timeout = self._settings.timeout
        deadline, owed = time.monotonic() + timeout, LEAST_BYTES
        while chunk := response.raw.read1(2**16, decode_content=decode):
            self._check_cancelled()
            yield chunk
            owed -= len(chunk)
            if owed <= 0:
                deadline, owed = time.monotonic() + timeout, LEAST_BYTES
            elif time.monotonic() > deadline:
                raise PassingFault(
                    f"less than {byte_size(LEAST_BYTES)} came in {timeout:g} s (see --timeout)"
                )

    def _attempt(self, url: str, headers: dict[str, str], consume: Callable[[requests.Response], T]) -> T:
        self._check_cancelled()
        [request] = in_background(lambda url: self._get(url, headers), [url], threads=1)
        try:
            with result_of(request, TIMEOUTS_FOR_HEADERS * self._settings.timeout) as response:
                self._check_cancelled()
                _check_status(response)
                return consume(response)
        except (requests.RequestException, urllib3.exceptions.HTTPError, TimeoutError) as error:
            raise PassingFault(self._describe(error)) from None

    def _gives_up(self, state: tenacity.RetryCallState) -> bool:
        tired = state.attempt_number > self._settings.retries
        return tired or _wait(state) > LONGEST_WAIT or self.cancelled.is_set()

    def _check_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise PassingFault("cancelled")

    def _get(self, url: str, headers: dict[str, str]) -> requests.Response:
        authorities = ("PIP_CERT", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")
        proxy = os.getenv("PIP_PROXY")
        try:
            return self._session.get(
                url,
                headers=headers,
                stream=True,
                timeout=self._settings.timeout,
                verify=next(filter(None, map(os.getenv, authorities)), True),
                proxies={"http": proxy, "https": proxy} if proxy else None,
            )
        except ValueError:
            raise PassingFault("the address, or one that it redirects to, is not valid for HTTP") from None

    def _describe(self, error: BaseException) -> str:
        """Describe the error in our own words, since a library's may quote an address with a password."""
        chain = [error]
        while cause := chain[-1].__cause__ or chain[-1].__context__:
            chain.append(cause)
        if isinstance(error, requests.exceptions.SSLError):
            return "the TLS certificate is not trusted; name your CA file in PIP_CERT"
        if isinstance(error, requests.exceptions.ProxyError):
            return "the proxy cannot be reached or refused the request"
        if isinstance(chain[-1], TimeoutError):
            return f"timed out after {self._settings.timeout:g} s without an answer"
        if any(isinstance(cause, urllib3.exceptions.ProtocolError) for cause in chain):
            return "the connection was cut off before the reply was complete"
        return getattr(chain[-1], "strerror", None) or type(error).__name__


def shown(url: str) -> str:
    """Return the URL without credentials and query, so that it is safe to print or store."""
    return without_credentials(url).partition("?")[0]


def _wait(state: tenacity.RetryCallState) -> float:
    fault = state.outcome and state.outcome.exception()
    return (fault.wait if isinstance(fault, PassingFault) else 0) or BACKOFF(state)


def _check_status(response: requests.Response) -> None:
    """Raise PassingFault for a status that is worth a retry, and WheelogError if access is refused."""
    status = response.status_code
    if status in (408, 429) or status >= 500:
        wait = urllib3.Retry().get_retry_after(response.raw) or 0
        asked = f" and asked to wait {wait:.0f} s" if wait else ""
        raise PassingFault(f"the server answered HTTP {status}{asked}", wait)
    if status in (401, 403, 407):
        raise WheelogError(
            f"{shown(response.url)} refused access (HTTP {status}). Give valid credentials in the index's "
            "URL, in WHEELOG_INDEX_USERNAME and WHEELOG_INDEX_PASSWORD, or in netrc."
        )
