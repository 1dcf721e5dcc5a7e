from tests.figures.core.kinds.illustration.conftest import api, post
from tests.figures.shell.conftest import dataset
from tests.providers.fake import scripted

__all__ = ["api", "dataset", "post", "scripted"]
