"""Talk to the site's OpenID Connect provider: the code flow, with PKCE."""

import base64
import hashlib
from urllib.parse import quote_plus, urlencode

from django.conf import settings
from django.utils.http import urlsafe_base64_encode

from courseapp.refusals import Refused
from courseapp.sso.documents import document
from courseapp.sso.tokens import Claims, refusal, verified
from courseapp.sso.web import Received, Url, Words, as_line, call, origin_of, with_query
from courseapp.sso.welcoming import NAMELESS, Outsider, address_in


class Discovery(Received):
    issuer: str
    authorization_endpoint: Url
    token_endpoint: Url
    jwks_uri: Url
    userinfo_endpoint: Url = ""
    token_endpoint_auth_methods_supported: list[str] = ["client_secret_basic"]


class Tokens(Received):
    id_token: str
    access_token: str


class UserInfo(Claims):
    preferred_username: Words = ""
    email_verified: Words = ""


def discovery_url() -> str:
    return f"{settings.SSO_ISSUER.rstrip('/')}/.well-known/openid-configuration"


def discover() -> Discovery:
    return usable(document(discovery_url(), Discovery))


def usable(found: Discovery) -> Discovery:
    if found.issuer != settings.SSO_ISSUER:
        raise Refused(f"FITMARK_SSO_ISSUER must be as the provider spells it: {as_line(found.issuer)}", 502)
    if not origin_of(found.authorization_endpoint):
        raise Refused("The provider's sign-in page is not at an https address.", 502)
    return found


def sign_in_url(callback: str, state: str, nonce: str, verifier: str) -> str:
    query = {
        "response_type": "code",
        "scope": "openid profile email",
        "client_id": settings.SSO_CLIENT_ID,
        "redirect_uri": callback,
        "state": state,
        "nonce": nonce,
        "code_challenge": urlsafe_base64_encode(hashlib.sha256(verifier.encode()).digest()),
        "code_challenge_method": "S256",
    }
    return with_query(discover().authorization_endpoint, urlencode(query))


def redeem(provider: Discovery, code: str, callback: str, verifier: str) -> Tokens:
    form = {
        "grant_type": "authorization_code",
        "code": code,
        "redirect_uri": callback,
        "code_verifier": verifier,
    }
    client, secret, headers = settings.SSO_CLIENT_ID, settings.SSO_CLIENT_SECRET, {}
    if "client_secret_basic" in provider.token_endpoint_auth_methods_supported:
        pair = base64.b64encode(f"{quote_plus(client)}:{quote_plus(secret)}".encode())
        headers["Authorization"] = f"Basic {pair.decode()}"
    else:
        form |= {"client_id": client, "client_secret": secret}
    return call("POST", provider.token_endpoint, headers, form).read(Tokens)


def outsider_for(code: str, callback: str, nonce: str, verifier: str) -> Outsider:
    provider = discover()
    tokens = redeem(provider, code, callback, verifier)
    said = verified(
        tokens.id_token,
        UserInfo,
        issuer=provider.issuer,
        client_id=settings.SSO_CLIENT_ID,
        keys_url=provider.jwks_uri,
        nonce=nonce,
    )
    outsider = described(said)
    # Many providers keep names out of the token. They are needed only for a new account.
    if provider.userinfo_endpoint and not (said.full_name and said.email) and not outsider.account:
        bearer = {"Authorization": f"Bearer {tokens.access_token}"}
        more = call("GET", provider.userinfo_endpoint, bearer).read(UserInfo)
        if more.sub != said.sub:
            raise refusal("the provider described someone else")
        return described(said.model_copy(update=more.model_dump(exclude_defaults=True)))
    return outsider


def described(said: UserInfo) -> Outsider:
    email = "" if said.email_verified.lower() == "false" else address_in(said.email)
    name = said.full_name or said.preferred_username or email or NAMELESS
    return Outsider(settings.SSO_ISSUER, said.sub, settings.SSO_NAME, name[:150], email)
