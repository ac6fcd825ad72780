import pkgutil

from courseapp.people import migrations as real

LATEST = max(module.name for module in pkgutil.iter_modules(real.__path__))
__path__ += real.__path__
