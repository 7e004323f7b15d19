# shellcheck shell=bash
# The part of packaging/bundle/libraries that is for Linux, where the programs are wholly static.
# shellcheck disable=SC2034,SC2154

own_sources=(util-linux)
fio_options=(--build-static)
# The distribution has built these from its sources as the bundle needs them.
ready_made=(libjson-c-dev zlib1g-dev liblzma-dev libzstd-dev libbz2-dev liblz4-dev libfuse3-dev)

get_ready_made() {
	local machine=${arch/x86_64/amd64} name version package
	local options=(-o APT::Architecture="${machine/aarch64/arm64}" -o Dir::State::status=/dev/null
		-o APT::Architectures::="${machine/aarch64/arm64}" -o APT::Sandbox::User="$(id -un)")

	rm -rf "$work"
	start_private_apt
	each_source_list cat
	cd "$work" || return
	private apt-get "${options[@]}" -q update
	# The documents of a -dev package can lie in that of its library.
	private apt-get "${options[@]}" -q download "${ready_made[@]}" libbz2-1.0 liblz4-1
	for package in *.deb; do
		dpkg-deb --extract "$package" root
	done
	find root -name '*.a' -type f -exec cp {} "$folder/lib" ';'
	cp -r root/usr/include/. "$folder/include"
	for package in *-dev_*.deb; do
		# shellcheck disable=SC2016
		read -r name version < <(dpkg-deb -W --showformat '${source:Package} ${source:Version}\n' "$package")
		credit "$name" "$version" "root/usr/share/doc/${package%%_*}/copyright"
	done
}

# The compiler's own C library and runtime.
credit_owner_of() {
	local package name version

	package=$(dpkg-query -S "$(realpath "$($CC -print-file-name="$1")")" | sed 's/[:,].*//;q')
	# shellcheck disable=SC2016
	read -r name version < <(dpkg-query -W -f '${source:Package} ${source:Version}\n' "$package")
	credit "$name" "$version" "/usr/share/doc/$package/copyright"
}

# The distribution has no static libmount. Its private names would clash with fiotree's.
build_libmount() {
	configure util-linux --disable-{all-programs,nls} --enable-{libmount,libblkid} \
		--without-{systemd,udev,python,cryptsetup,econf}
	make -j"$(nproc)" libmount.la libblkid.la AUTOMAKE=: ACLOCAL=: AUTOCONF=: AUTOHEADER=:
	$CC -r -nostdlib -o all.o -Wl,--whole-archive .libs/libmount.a -Wl,--no-whole-archive .libs/libblkid.a
	"$host-objcopy" --wildcard -G 'mnt_*' -G 'blkid_*' all.o
	ar rcs "$folder/lib/libmount.a" all.o
}

get_libraries() {
	get_ready_made
	credit_owner_of libc.a
	credit_owner_of libgcc.a
	build_libmount
	install -D -m 644 -t "$shipped/lib/locale/C.utf8" /usr/lib/locale/C.utf8/LC_CTYPE
}
