"""Run with `twistd -ny etc/wq.tac`. Settings come from WQ_* variables and the file that WQ_CONFIG names."""

import os

from twisted.application.service import Application
from twisted.logger import ILogObserver

from wq.logs import observer
from wq.settings import load_settings
from wq.tap import make_service

settings = load_settings({}, os.environ)
application = Application("wq")
make_service(settings).setServiceParent(application)
if settings.log_format == "json":
    application.setComponent(ILogObserver, observer("json"))
