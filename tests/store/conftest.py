from tests.support.postgres import location, postgres  # noqa: F401
from tests.support.removing import run  # noqa: F401
