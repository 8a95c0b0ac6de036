"""Sets the demo's home folder up: a stand-in agy, three accounts and a workspace for the person's own prompts."""

import json
import os
import subprocess
import time
from pathlib import Path

from agytui.accounts import manage
from agytui.accounts.folder import connection
from agytui.accounts.pool import PLAIN_AGY, Account, change_account
from agytui.agy.settings import read_settings, settings_path
from agytui.demo import shop, standin
from agytui.demo.standin.status_line import quota_fields
from agytui.formats import DAY, HOUR

EMAIL = "demo@example.com"
_PACE = 0.04


def set_stage(home: Path) -> Path:
    """Gives the workspace. The process must already have `home` as its home folder."""
    os.environ["AGYTUI_AGY"] = str(standin.install(home / "bin"))
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    os.environ["DEMO_API_KEY"] = "not-a-real-key"
    main = PLAIN_AGY
    standin.sign_in(main.gemini_dir, EMAIL, file_mode=False, home=home)
    standin.configure(main.gemini_dir, pace=_PACE, buckets=_buckets(0.92, 0.88))
    connection(main).apply()
    spare = manage.add("home", "personal")
    standin.sign_in(spare.gemini_dir, "home@example.com")
    standin.configure(spare.gemini_dir, pace=_PACE, buckets=_buckets(0.01, 0.4))
    standin.configure(manage.add("key", "api-key", key_variable="DEMO_API_KEY").gemini_dir, pace=_PACE)
    for account in (main, spare):  # there is no Google here to object
        change_account(account.id, trouble="", quota_refresh=True, risk_accepted=True)
    workspace = home / "src" / "playground"
    shop.build_shop(workspace)
    return workspace


def report_quota(account: Account, email: str = EMAIL) -> None:
    """Call the account's status line, as agy's own interface does."""
    command = read_settings(settings_path(account.gemini_dir))["statusLine"]["command"]
    payload = quota_fields(standin.read_control(account.gemini_dir), email)
    subprocess.run(["sh", "-c", command], input=json.dumps(payload).encode(), capture_output=True, check=False)


def _buckets(five_hours: float, week: float) -> dict[str, standin.Bucket]:
    now = time.time()
    return {
        "gemini-5h": standin.Bucket(five_hours, now + 2.25 * HOUR),
        "gemini-weekly": standin.Bucket(week, now + 4.5 * DAY),
        "3p-5h": standin.Bucket(),
        "3p-weekly": standin.Bucket(0.5, now + 2.2 * DAY),
        "gemini-argon-wtu-weekly": standin.Bucket(0.23, now + 5.1 * DAY),
    }
