"""The `swarmscout` entry point."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.core.management import execute_from_command_line
from django.db import OperationalError, ProgrammingError

from config.data_folder import data_folder


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    if sys.argv[1:2] == ["demo"]:
        keep_demo_apart()
    try:
        execute_from_command_line(["swarmscout", *sys.argv[1:]])
    except ValidationError as error:
        sys.exit("Error: " + "\n".join(describe(error)))
    except (OperationalError, ProgrammingError) as error:
        cause = str(error).splitlines()[0]
        sys.exit(f"Error: the database is not ready ({cause}). Has `swarmscout migrate` run?")
    except BrokenPipeError:
        # The reader, `head` for one, has had enough. Python would complain again when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (OSError, ImproperlyConfigured) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def describe(error: ValidationError) -> list[str]:
    if not hasattr(error, "error_dict"):
        return error.messages
    return [
        message if field == "__all__" else f"{field}: {message}"
        for field, messages in error.message_dict.items()
        for message in messages
    ]


def keep_demo_apart() -> None:
    """Simulated answers must never land in a real install, so this precedes the settings."""
    os.environ["SWARMSCOUT_DATA_DIR"] = str(data_folder() / "demo")
    os.environ.pop("DATABASE_URL", None)
    os.environ.pop("REDIS_URL", None)
