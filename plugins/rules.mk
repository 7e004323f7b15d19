# The assembler reads the guest's init script, which neither -MMD nor LTO can see.
%/plugins/matrix/guest/initramfs.o: private EXTRA = -fno-lto
$(BUILD)/obj/plugins/matrix/guest/initramfs.o: plugins/matrix/guest/init.sh
