# Two images from one toolchain: `env`, where the agent works, and `sandbox`, where its design is graded.
FROM mambaorg/micromamba:2 AS micromamba
FROM node:24-trixie-slim AS node

FROM debian:trixie-slim AS conda
# A builder may lend its own trust store, read-only, and installing over that would fail.
RUN apt-get update && apt-get install -y --no-install-recommends \
      binutils $(test -s /etc/ssl/certs/ca-certificates.crt || echo ca-certificates)
COPY --from=micromamba /bin/micromamba /usr/local/bin/micromamba
# The root is read-only at run time, so byte code is compiled here. Unchecked hashes keep it valid
# when a builder changes file times.
RUN micromamba create -y -q -r /tmp/mamba -p /opt/python -c conda-forge --override-channels \
      --no-pyc --always-copy python=3.13 cocotb=2.0.1 pytest=9 \
 && cd /opt/python \
 && rm -rf /tmp/mamba conda-meta include man share/doc share/info share/man ./*-conda-linux-gnu \
      lib/*.a lib/libtcl* lib/libtk* lib/tcl* lib/tk* lib/itcl* lib/tdbc* \
      lib/python3.13/ensurepip lib/python3.13/idlelib lib/python3.13/tkinter lib/python3.13/turtledemo \
 && strip --strip-debug bin/python3.13 lib/libpython3.13.so.1.0 lib/libstdc++.so.6 \
 && bin/python -m compileall -q -f -j 0 --invalidation-mode unchecked-hash lib/python3.13
# cocotb needs Verilator 5.036, which is newer than Debian's. This one uses Debian's compiler and Perl.
RUN micromamba create -y -q -r /tmp/mamba -p /opt/verilator -c conda-forge --override-channels \
      --no-deps --always-copy verilator=5.046 \
 && rm -rf /tmp/mamba \
 && sed -i -E 's/^(CXX|LINK) = .*/\1 = g++/; s/^AR = .*/AR = ar/' \
      /opt/verilator/share/verilator/include/verilated.mk

FROM debian:trixie-slim AS toolchain
# The grader reads Icarus 12's output format, and public benchmarks fail on 13.
RUN apt-get update && apt-get install -y --no-install-recommends 'iverilog=12.*' \
 && apt-get distclean
COPY --from=conda /opt/python/ /opt/python/
# An ssh command gets none of the image's ENV, so the tools go on the default PATH.
RUN for tool in python python3 pytest cocotb-config; do ln -s "/opt/python/bin/$tool" /usr/local/bin/; done

FROM toolchain AS env
RUN apt-get update && apt-get install -y --no-install-recommends \
      g++ git less make nano openssh-server openssh-sftp-server perl procps rsync zlib1g-dev \
 && apt-get distclean
COPY --from=conda /opt/verilator/ /opt/verilator/
RUN ln -s /opt/verilator/bin/verilator /opt/verilator/bin/verilator_coverage /usr/local/bin/
COPY env-images/init/ env-images/ssh/ /opt/rollyard/
RUN /opt/rollyard/install.sh
USER 1000:1000
ENTRYPOINT ["/opt/rollyard/bash", "/opt/rollyard/init.sh"]

FROM toolchain AS sandbox
COPY --from=node /usr/local/ /usr/local/
# cocotb imports pytest wherever it can, which would double the time to grade. So testbenches run
# in a virtual environment that has cocotb alone, under names that hold no version.
RUN /opt/python/bin/python -m venv --without-pip /opt/cocotb \
 && for package in cocotb cocotb_tools find_libpython pygpi; do \
      ln -s "/opt/python/lib/python3.13/site-packages/$package" /opt/cocotb/lib/python3.13/site-packages/; \
    done \
 && ln -s "$(cocotb-config --lib-dir)" /opt/cocotb/libs \
 && ln -s "$(cocotb-config --libpython)" /opt/cocotb/libpython.so
COPY dist/verilog-sandbox/ /opt/rollyard/sandbox/
# A step's files take 48 MiB at most. Making and removing them on a disk takes as long as a small simulation.
ENV TMPDIR=/dev/shm
USER 1002:1002
ENTRYPOINT ["node", "--max-semi-space-size=2", "--v8-pool-size=1", "/opt/rollyard/sandbox/main.js"]
