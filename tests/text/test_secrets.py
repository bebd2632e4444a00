import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mkdocs_harness.text.secrets import MASK, FoundSecret, find_secrets, mask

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
    "text",
    [
        "AKIA" + "IOSFODNN7EXAMPLE",
        "ghp_" + "x" * 36,
        "sk-your-key-goes-right-here-123",
        "password = 'password123'",
        "SECRET_KEY=change-me-in-production",
        'apiKey: "ACME_GATEWAY_API_KEY"',
        'token: "^[A-Za-z0-9]{32}$"',
        '"password": "db-.*-prod"',
        "const shape = /sk-[A-Za-z0-9]{20,}|AKIA[0-9A-Z]{16}/",
    ],
)
def test_a_placeholder_or_a_pattern_is_no_credential(text):
    assert find_secrets(text) == []


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("API key: {}", "API key: #"),
        ("curl -u admin:{} host", "curl -u admin:# host"),
        ("Uid=sa;Pwd={};", "Uid=sa;Pwd=#;"),
        ("password: 'a&b;({}'", "password: '#'"),
        ("postgres://app:a/{}@db/x", "postgres://app:#@db/x"),
    ],
)
def test_a_label_gives_away_a_short_credential(text, shown):
    assert mask(text.format("k3X9q7w2")) == shown.replace("#", MASK)


HEX = "9c41e7b05fd2a8637be90d14c5a2f86b3e07d9a1"
UUID = "7d2f9b41-c6e3-4a58-b0d7-3e91f5a8c264"


@pytest.mark.parametrize(
    "token",
    [
        RANDOM,
        RANDOM.lower(),
        "k3/X9q+7wZt2Lp0vB8nR4/hJ6dF1s",
        HEX,
        HEX[:32].upper(),
        UUID,
        "7K2Q-X9ZD-4M8W-J3V6",
    ],
)
@pytest.mark.parametrize(
    "text", ["Use {}.", 'env.A || "{}"', "https://host/hooks/{}/send", "用{}登录", "session_id: {}"]
)
def test_what_looks_random_is_masked_with_no_label(text, token):
    assert mask(text.format(token)) == text.format(MASK)


def test_what_looks_random_is_reported_only_near_a_label():
    text = f"The fixture is {HEX}.\nOur key for staging is {HEX}."
    assert find_secrets(text) == [FoundSecret("random token", 2, False)]


@pytest.mark.parametrize(
    "text",
    [
        "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
        "Qwen/Qwen3-Coder-480B-A35B-Instruct-FP8 or Llama-4-Scout-17B-16E-Q4_K_M-GGUF",
        "XMLHttpRequestUpload, convertUtf8ToBase64Url and TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
        "LazyColumn/LazyRow, rules R011/R013/R014/R016 and C001-C004-C007-C011",
        "SQLite/PostgreSQL/MySQL, src/i18n/zh-CN/k8s/v1beta1 and 20260131T094500Z_add_users",
        "Geschwindigkeitsbegrenzung, ABCDEFGHIJKLMNOPQRSTUVWXYZ234567, 3141592653589793238462",
        f"https://git.example/acme/kit/commit/{HEX}",
        f"[{HEX}](https://git.example/acme/kit/-/commit/{HEX})",
        f"https://raw.githubusercontent.com/acme/kit/{HEX}/a.txt",
        f"uses: acme/setup@{HEX}",
        f"Since commit `{HEX}`, run `git fetch --depth=1 origin {HEX}`.",
        f"image@sha256:{HEX}{HEX[:24]} and sha512-{RANDOM}",
        f'"userId": "{UUID}", in plans/{UUID}.md',
        f"![dot](data:image/png;base64,{RANDOM}/and/{RANDOM})",
    ],
)
def test_model_ids_identifiers_paths_and_commits_stay(text):
    assert mask(text) == text


@pytest.mark.parametrize("text", ["password: 'hunter2'", "password=correcthorse"])
def test_an_example_is_masked_but_not_certain(text):
    assert MASK in mask(text)
    assert [found.certain for found in find_secrets(text)] == [False]


def test_a_private_key_keeps_its_lines():
    frame = "  -----BEGIN RSA PRIVATE KEY-----\n  {}\n  {}\n  {}\n  -----END RSA PRIVATE KEY-----"
    text = frame.format(RANDOM * 2, RANDOM, "Ab==")
    assert mask(text) == frame.format(MASK, MASK, MASK)
    assert find_secrets(text) == [FoundSecret("private key", 2, True)]


PIECES = [RANDOM, "ghp_", "sk-", "token=", "://", ":", "@", "PRIVATE KEY-----", *"\n \"'<>é"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_masking_is_idempotent_and_keeps_lines_and_markup(text):
    masked = mask(text)
    assert mask(masked) == masked
    assert [c for c in masked if c in '\n"<>'] == [c for c in text if c in '\n"<>']


@pytest.mark.parametrize(
    "alphabet", [string.ascii_letters + string.digits + "+/", string.hexdigits[:16]]
)
def test_nearly_every_random_token_is_masked(alphabet):
    chance = random.Random(7)
    tokens = ["".join(chance.choices(alphabet, k=32)) for _ in range(300)]
    assert sum(token[8:24] in mask(f"Use {token}.") for token in tokens) <= 3


@pytest.mark.parametrize(
    "line",
    [
        "mysql -uroot -p{} shop",
        "mysqldump -h db -u root -p'{}' *",
        "sshpass -p {} ssh box",
        "docker login -u ci -p {}",
        "redis-cli -h cache -a {} ping",
        "deploy --token {}",
        "sync --db-pass {} *",
    ],
)
def test_a_short_password_in_a_command_is_masked(line):
    assert mask(line.format("Autumn26")) == line.format(MASK)


@pytest.mark.parametrize(
    "line",
    [
        "mysql -u root -p shop",
        "mysql -uroot -p$DB_PASSWORD",
        "docker run mongo -p 27017:27017",
        "mysql is up, so run mkdir -parents",
        "jira list --project-key SHOP-12",
        "login --token string",
    ],
)
def test_other_arguments_stay(line):
    assert mask(line) == line
