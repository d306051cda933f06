; An image address is a run of registers, or, with NSA, a
; list of any. Each four after the first cost a dword.
image_sample v[0:3], v[4:6], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_3D
image_sample v[0:3], [v4, v9, v7], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_3D
image_sample_c_d v[0:3], [v4, v9, v7, v12, v5, v20, v6, v8, v30, v15], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_3D
