"""MATLAB's files: SciPy reads those up to -v7, and h5py reads -v7.3, which is HDF5."""

import math
import struct
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from freqface.data.readers.files import File, check_unpacked

COMPRESSED = 15  # the type of a compressed variable in a -v7 file


def read_matlab(path: Path, pick: Callable[[list[str]], list[str]]) -> list[np.ndarray]:
    """Return the variables that `pick` chooses by name. A cell array is an array of arrays."""
    import h5py
    from scipy.io import loadmat, whosmat

    if h5py.is_hdf5(path):
        with h5py.File(path) as saved:
            names = pick([name for name in saved if not name.startswith("#")])
            check_unpacked(sum(_hdf5_bytes(saved[name]) for name in names), File.on_disk(path))
            return [_from_hdf5(saved[name]) for name in names]
    names = pick([name for name, _, _ in whosmat(path)])
    check_unpacked(_v7_bytes(path), File.on_disk(path))
    variables = loadmat(path, variable_names=names, spmatrix=False)
    return [_dense(variables[name], path) for name in names]


def _dense(value: Any, path: Path) -> np.ndarray:
    if not hasattr(value, "toarray"):
        return value
    check_unpacked(math.prod(value.shape) * value.dtype.itemsize, File.on_disk(path))
    return value.toarray()


def _v7_bytes(path: Path) -> int:
    """Return the size of the variables when unpacked, which a cell array's shape does not tell.

    After the header, each variable is a tag of type and length. A compressed one unpacks to
    another such tag, and then the data.
    """
    total = 0
    with open(path, "rb") as stream:
        header = stream.read(128)
        if header[126:] not in (b"IM", b"MI"):  # -v4 has no header, and no compression
            return path.stat().st_size
        tag = struct.Struct("<II" if header[126:] == b"IM" else ">II")
        while len(found := stream.read(tag.size)) == tag.size:
            kind, length = tag.unpack(found)
            end = stream.tell() + length
            if kind == COMPRESSED:
                start = zlib.decompressobj().decompress(stream.read(4096), tag.size)
                length = tag.unpack(start)[1]
            total += length
            stream.seek(end)
    return total


def _hdf5_bytes(node: Any) -> int:
    import h5py

    if isinstance(node, h5py.Group):
        return sum(_hdf5_bytes(member) for member in node.values())
    check_unpacked(node.nbytes, File.on_disk(node.file.filename))
    if node.dtype == object:
        return sum(node.file[reference].nbytes for reference in node[()].flat)
    return node.nbytes


def _from_hdf5(node: Any) -> np.ndarray:
    from scipy.sparse import csc_array

    if "MATLAB_sparse" in node.attrs:
        shape = int(node.attrs["MATLAB_sparse"]), len(node["jc"]) - 1
        sparse = csc_array((node["data"][()], node["ir"][()], node["jc"][()]), shape)
        sparse.check_format()
        return _dense(sparse, Path(node.file.filename))
    if "MATLAB_object_decode" in node.attrs or not hasattr(node, "dtype"):
        raise ValueError(f"{node.name[1:]} is a struct or an object, such as a string or a table")
    values = node[()].T  # HDF5 lists MATLAB's axes in reverse
    if values.dtype == object:
        return np.frompyfunc(lambda reference: _from_hdf5(node.file[reference]), 1, 1)(values)
    if node.attrs.get("MATLAB_class") == b"char":
        return np.array([row.astype("<u2").tobytes().decode("utf-16-le") for row in values])
    return values
