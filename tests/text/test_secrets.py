import pytest
from hypothesis import given
from hypothesis import strategies as st
from mkdocs_harness.text.secrets import MASK, Found, find_secrets, mask

RANDOM = "q7Zr2Lx9Vb4Nk8Tw1Hs6Jd3Mf5Gp0CyUeRaX"  # made up; joined to a prefix only at run time


@pytest.mark.parametrize(
    "template",
    [
        "sk-ant-api03-{}",
        "key ghp_{}.",
        "密钥github_pat_{}。",
        "glpat-{}",
        "xoxb-{}",
        "AIza{}",
        "sk_live_{}",
        "hf_{}",
        "eyJhbGciOiJI.eyJzdWIi.{}",
        "https://hooks.slack.com/services/T1/B2/{}",
        "postgres://app:{}@db/main",
        "https://{}@host/repo.git",
        "https://host/v1?key={}&page=2",
        "Authorization: Bearer {}",
        "Authorization: Basic {}==",
        "tool --api-key {} --verbose",
        "DB_PASSWORD={}",
        '"apiKey": "{}"',
        "**Token**: `{}`",
        "İİİ client_secret: {}",
    ],
)
def test_a_credential_is_masked_and_certain(template):
    text = "first\n" + template.format(RANDOM) + "\nlast"
    assert RANDOM[-8:] not in mask(text)
    assert mask(text).startswith("first\n")
    assert mask(text).endswith("\nlast")
    assert [(found.line, found.certain) for found in find_secrets(text)] == [(2, True)]


@pytest.mark.parametrize(
    "text",
    [
        "password=$DB_PASSWORD",
        '"apiKey": "{env:OPENAI_API_KEY}"',
        "token: ${{ secrets.TOKEN }}",
        "Authorization: Bearer <your-token>",
        "api_key = os.environ['KEY']",
        "const token = process.env.API_TOKEN",
        "password: string",
        "password=db_password",
        "token = sha256(value1)",
        "postgres://user:password@localhost/db",
        "http://localhost:8080/a@b",
        "Basic OAuth2.0/OIDC knowledge, and a Bearer authentication scheme",
        "TICKET_KEY=PROJ-101",
        "max_tokens: 1000000",
        "a risk-assessment-and-mitigation-plan",
        "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
    ],
)
def test_placeholders_variables_and_words_stay(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    "text", ["AKIA" + "IOSFODNN7EXAMPLE", "password: 'hunter2'", "password=correcthorse"]
)
def test_an_example_is_masked_but_not_certain(text):
    assert MASK in mask(text)
    assert [found.certain for found in find_secrets(text)] == [False]


def test_a_private_key_keeps_its_lines():
    frame = "  -----BEGIN RSA PRIVATE KEY-----\n  {}\n  {}\n  {}\n  -----END RSA PRIVATE KEY-----"
    text = frame.format(RANDOM * 2, RANDOM, "Ab==")
    assert mask(text) == frame.format(MASK, MASK, MASK)
    assert find_secrets(text) == [Found("private key", 2, True)]


PIECES = [RANDOM, "ghp_", "sk-", "token=", "://", ":", "@", "PRIVATE KEY-----", *"\n \"'<>é"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_masking_is_idempotent_and_keeps_lines_and_markup(text):
    masked = mask(text)
    assert mask(masked) == masked
    assert [c for c in masked if c in '\n"<>'] == [c for c in text if c in '\n"<>']
