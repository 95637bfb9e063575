from .extract import reply

__all__ = ["reply"]
