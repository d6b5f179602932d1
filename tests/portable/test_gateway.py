from http.client import HTTPConnection

import pytest

from webtoskill.portable.addresses import AddressRule, basic_auth
from webtoskill.portable.gateway import Gateway


@pytest.mark.parametrize("method", ["GET", "CONNECT"])
def test_only_a_client_with_the_password_is_served(serve, method, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    site = serve({"/": "Private"})
    target = site.url() if method == "GET" else site.origin.removeprefix("http://")
    with Gateway(AddressRule([site.url()])) as gateway, Gateway(AddressRule([])) as other:

        def status(headers):
            client = HTTPConnection(*gateway.server_address, timeout=10)
            client.request(method, target, headers=headers)
            with client.getresponse() as response:
                return response.status

        assert status({}) == status({"Proxy-Authorization": basic_auth(*other.login)}) == 407
        assert site.seen == []
        assert status({"Proxy-Authorization": basic_auth(*gateway.login)}) == 200
