def compute() -> None:
    raise NotImplementedError
