from .supervise import reply

__all__ = ["reply"]
