# For an arrayc outside /usr, set PKG_CONFIG_PATH to its lib/pkgconfig.

ARRAYC ?= $(shell pkg-config --variable=arrayc arrayc)
LDLIBS += $(shell pkg-config --libs arrayc)

main: main.o blur.o
# Only blur.o is known to depend on the imports, which may change the header too.
main.o: blur.h blur.o

# One run writes the object, its header, and a rule that names the files that it imports.
%.o %.h: %.arr
	$(ARRAYC) $< -o $*.o -MF $*.d

-include blur.d

.PHONY: clean
clean:
	rm -f main main.o blur.o blur.h blur.d
