from courseapp.sso import documents
from courseapp.sso.tokens import KeySet
from courseapp.sso.web import Reply

URL = "https://lms.example.org/keys"


def test_while_one_sign_in_waits_for_a_slow_source_the_rest_use_the_copy(db, clock, monkeypatch):
    calls, meanwhile = [], []

    def call(method, url, headers):
        calls.append(url)
        if len(calls) == 2:
            meanwhile.append(documents.document(URL, KeySet))
        return Reply(url, 200, {}, b'{"keys": [{"kid": "%d"}]}' % len(calls))

    monkeypatch.setattr(documents, "call", call)
    first = documents.document(URL, KeySet)
    clock(documents.FRESH)
    assert documents.document(URL, KeySet).keys == [{"kid": "2"}]
    assert meanwhile == [first]
