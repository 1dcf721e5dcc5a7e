from tests.providers.fake import scripted

__all__ = ["scripted"]
