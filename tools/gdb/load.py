"""Loads Sceneflow's printers. In gdb, or in ~/.gdbinit: source THIS_FILE

The printers are a module, since all scripts that gdb sources share their global names.
"""

import os
import sys

import gdb.printing

sys.path.append(os.path.dirname(os.path.abspath(os.path.expanduser(__file__))))

import sceneflow_printers

gdb.printing.register_pretty_printer(None, sceneflow_printers.Lookup(), replace=True)
