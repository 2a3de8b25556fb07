"""What every `Store` must do. Mix `StoreContract` into a trial `TestCase` for each adapter."""

from tests.services.store.contract.accounts import AccountsContract
from tests.services.store.contract.classes import ClassesContract
from tests.services.store.contract.documents import DocumentsContract
from tests.services.store.contract.relations import RelationsContract
from tests.services.store.contract.results import ResultsContract
from tests.services.store.contract.translations import TranslationsContract
from tests.services.store.contract.upkeep import UpkeepContract


class StoreContract(
    AccountsContract,
    RelationsContract,
    ResultsContract,
    TranslationsContract,
    UpkeepContract,
    ClassesContract,
    DocumentsContract,
):
    """A subclass supplies `prepare` and `open_store`."""
