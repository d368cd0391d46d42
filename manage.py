#!/usr/bin/env python3
from config.cli import manage

if __name__ == "__main__":
    manage()
