"""The embedded applications. Each sub-package is one, and declares it as `APP`."""

import pkgutil

APPS = {module.name: f"{__name__}.{module.name}" for module in pkgutil.iter_modules(__path__) if module.ispkg}
"""The package of each, by its name."""
