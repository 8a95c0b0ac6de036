import pytest

from agytui.masking import mask
from agytui.text import MASK

VALUE = "q7Zk2pW9xT4mB6vN"
SECRETS = [
    "AIza" + "Sy{}{}abc",
    "use ghp" + "_{}{}0000 for it",
    "sk-" + "ant-api03-{}{}",
    "ya29" + ".{}{}",
    "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{}",
    "postgres://app:{}@db.example/shop",
    "http://me:p@{}@proxy.example:8080",
    "-H 'Authorization: Bearer {}'",
    "curl -s -u me:{} https://example.com",
    "DB_PASSWORD={}",
    "export STRIPE_SECRET_KEY='{}'",
    'API_KEY: str = "{}"',
    '{{"client_secret": "{}"}}',
    "password: {}",
    "the secret API_KEY={}",
    'token = login(password="{}")',
    "the password is {}.",
    "login --password {}",
    "密码是{}，别告诉别人",
    "-----BEGIN RSA PRIVATE" + " KEY-----\n{}{}\n{}\n-----END RSA PRIVATE KEY-----",
    '"-----BEGIN PRIVATE' + ' KEY-----\\n{}{}\\n{}\\n"',
]
PLAIN = [
    "token = next(stream)",
    "def login(user: str, password: str) -> Token:",
    "MAX_TOKENS = 4096",
    'password = os.environ["PASSWORD"]',
    "API_KEY=$API_KEY",
    "if token == expected:",
    "the token is expired",
    "reset the password form",
    "https://example.com:8080/a@b",
    "commit 7aeadd202fe0b5b7318e87cbdd8d1a1065e70d22",
    "task-runner-with-a-long-name-2",
]


@pytest.mark.parametrize("template", SECRETS)
def test_a_secret_is_masked(template):
    masked = mask(template.format(VALUE, VALUE, VALUE))
    assert VALUE not in masked and MASK in masked
    assert mask(masked) == masked


def test_a_word_is_masked_where_a_shell_or_quotes_make_it_a_value():
    assert mask("PASSWORD=swordfish; token = 'open sesame'") == f"PASSWORD={MASK}; token = '{MASK}'"


@pytest.mark.parametrize("text", PLAIN)
def test_code_and_prose_stay(text):
    assert mask(text) == text
