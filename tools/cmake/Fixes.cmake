# Faults that the pinned releases still have. Each function takes the library's unpacked source.
include_guard()

# A file chooses how many entries a codebook has, and they would go on the stack.
function(mixdown_fix_vorbis root)
    set(file ${root}/lib/sharedbook.c)
    mixdown_mend(${file} "codep=alloca(sizeof(*codep)*n);" "codep=_ogg_malloc((sizeof(*codep)+sizeof(int))*n);")
    mixdown_mend(${file} "sortindex=alloca(n*sizeof(*sortindex));" "sortindex=(int*)(codep+n);")
    mixdown_mend(${file} "if(codes==NULL)goto err_out;" "if(!codes||!codep){_ogg_free(codes);_ogg_free(codep);goto err_out;}")
    mixdown_mend(${file} "if(n==1 && c->dec_maxlength==1){" "_ogg_free(codep); if(n==1 && c->dec_maxlength==1){")
endfunction()

# A damaged frame of layer III can refer to side information and scale factors that it has not given.
function(mixdown_fix_mpg123 root)
    set(file ${root}/src/libmpg123/layer3.c)
    mixdown_mend(${file} "int scalefacs[2][39];" "int scalefacs[2][39] = {{0}};")
    mixdown_mend(${file} "struct III_sideinfo sideinfo;" "struct III_sideinfo sideinfo = {0};")
endfunction()

# Each encoder that starts would fill the shared tables again, while others read them.
function(mixdown_fix_lame root)
    set(file ${root}/libmp3lame/quantize_pvt.c)
    mixdown_mend(${file} "pow43[0] = 0.0;" "if (pow43[1] == 0) {")
    mixdown_mend(${file} "huffman_init(gfc);" "} huffman_init(gfc);")
endfunction()

function(mixdown_fix_sndfile root)
    # Sizes from a header overflow an int: CVE-2022-33065 and CVE-2026-37555.
    foreach(site IN ITEMS
            "au.c:au_fmt.dataoffset + au_fmt.datasize"
            "avr.c:hdr.frames * (hdr.rez / 8)"
            "ima_adpcm.c:pima->samplesperblock * pima->block"
            "mat4.c:rows * cols * psf->bytewidth"
            "nms_adpcm.c:pnms->blocks_total * NMS_SAMPLES_PER_BLOCK")
        string(REGEX MATCH "([^:]+):(.+)" whole "${site}")
        mixdown_mend(${root}/src/${CMAKE_MATCH_1} "${CMAKE_MATCH_2}" "(sf_count_t) ${CMAKE_MATCH_2}")
    endforeach()
    # NMS ADPCM clears past the end of a short last block, and VOX writes one sample too many for an odd count.
    mixdown_mend(${root}/src/nms_adpcm.c "pnms->block + (k * sizeof (short))" "&pnms->block [k]")
    mixdown_mend(${root}/src/vox_adpcm.c "memcpy (&(ptr [indx]), pvox->pcm,"
        "pvox->pcm_count = SF_MIN (pvox->pcm_count, len - indx) ; memcpy (&(ptr [indx]), pvox->pcm,")
endfunction()
