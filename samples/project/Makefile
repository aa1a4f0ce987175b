# For an arrayc outside /usr, set PKG_CONFIG_PATH to its lib/pkgconfig.

ARRAYC ?= $(shell pkg-config --variable=arrayc arrayc)
LDLIBS += $(shell pkg-config --libs arrayc)

main: main.o blur.o
main.o: blur.h

# One run writes the object, its header, and a rule that names the files that it imports.
%.o: %.arr
	$(ARRAYC) $< -o $@ -MF $*.d

blur.h: blur.o ;

-include blur.d

.PHONY: clean
clean:
	rm -f main main.o blur.o blur.h blur.d
