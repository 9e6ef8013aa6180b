"""Devices, random streams and stored weights."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import safetensors.torch
import torch
from torch import nn

from lifelong.errors import LifelongError


def choose_device(name: str) -> torch.device:
    """`name` is auto, cpu or cuda."""
    if name == "cpu":
        return torch.device("cpu")
    if name == "cuda" and not torch.cuda.is_available():
        raise LifelongError("torch finds no CUDA device here; use --device cpu")
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def seeded(random: np.random.Generator, device: torch.device | str = "cpu") -> torch.Generator:
    """A stream of the task's own, since tasks in other threads share torch's global one."""
    return torch.Generator(device).manual_seed(int(random.integers(2**63)))


@contextmanager
def steady_arithmetic() -> Iterator[None]:
    """One core, whose sums come in a fixed order, and no denormal numbers, which are slow.

    Both settings belong to the calling thread. Tasks run side by side instead.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)


def weights_to_bytes(network: nn.Module) -> bytes:
    """The network's state in the safetensors format."""
    state = network.state_dict()
    return safetensors.torch.save({name: state[name].cpu().contiguous() for name in state})


def weights_from_bytes(stored: bytes) -> dict[str, torch.Tensor]:
    """A state for `load_state_dict`."""
    return safetensors.torch.load(stored)
