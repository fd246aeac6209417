#!/bin/sh
# Removes from Debian's packages what scanroute never loads. Debian offers no way to install them without it.
set -eu
rm -rf /var/lib/apt/lists/* /var/lib/ucf/cache/* /var/cache/debconf/*-old /var/lib/dpkg/*-old
# Tesseract is never asked for a page's orientation.
rm -f /usr/share/tesseract-ocr/*/tessdata/osd.traineddata

cd /usr/lib/libreoffice
# What LibreOffice shows on a screen.
rm -rf /usr/share/libreoffice/share/config/images_*.zip share/gallery/* share/template/* share/wizards \
    share/config/soffice.cfg/cui share/emojiconfig program/libslideshowlo.so program/libPresenterScreenlo.so
# Its filters for formats that it is never given, such as those of Works, iWork and Lotus, and for PDF.
rm -f program/libwpft*lo.so program/liblwpftlo.so program/xpdfimport
cd /usr/lib/*-linux-gnu
rm -f libmwaw-* libetonyek-* libstaroffice-* libwps-* libwpd-* libwpg-* libvisio-* libcdr-* libodfgen-* libpoppler.*
# The solvers of Calc's Tools menu.
rm -rf libCbc* libCgl* libClp* libCoin* libOsi* lapack blas libgfortran.*
