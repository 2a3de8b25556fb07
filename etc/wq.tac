"""Run with `twistd -ny etc/wq.tac`. Settings come from WQ_* variables and the file that WQ_CONFIG names."""

import os

from twisted.application.service import Application

from wq.settings import load_settings
from wq.tap import make_service

application = Application("wq")
make_service(load_settings({}, os.environ)).setServiceParent(application)
